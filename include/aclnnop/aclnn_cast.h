#ifndef FOOTHILL_ACLNNOP_ACLNN_CAST_H_
#define FOOTHILL_ACLNNOP_ACLNN_CAST_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = self, converted to dtype, which is that of out. Both have one shape. Numbers round once, to
 * nearest even, integers wrap, and all but zero is true. A float becomes an integer by truncation:
 * NaN gives 0, and a value beyond INT32 (for INT64, beyond that) saturates there first.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE, INT8, INT16, INT32, INT64, UINT8 or BOOL, or
 * else all are COMPLEX64 or all COMPLEX128.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor* self, aclDataType dtype,
                                                          aclTensor* out, uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnCast(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CAST_H_ */
