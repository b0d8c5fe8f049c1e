#ifndef FOOTHILL_ACLNNOP_ACLNN_ARANGE_H_
#define FOOTHILL_ACLNNOP_ACLNN_ARANGE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i] = start + i * step, for the n = ceil((end - start) / step) values before end. out has
 * shape (n), and may also have leading axes of length 1. If out is floating-point and float32 can
 * hold start, end and step, n may also be what the formula gives in float32.
 * out is FLOAT, FLOAT16, BFLOAT16 or DOUBLE. If start and step have integer values, it may also be
 * INT8, INT16, INT32, INT64 or UINT8.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnArangeGetWorkspaceSize(const aclScalar* start,
                                                            const aclScalar* end,
                                                            const aclScalar* step, aclTensor* out,
                                                            uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnArange(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ARANGE_H_ */
