#ifndef FOOTHILL_ACLNNOP_ACLNN_GATHER_V2_H_
#define FOOTHILL_ACLNNOP_ACLNN_GATHER_V2_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Slice i of out along dim is slice index[i] of self. index is INT32 or INT64, of any shape, which
 * stands in place of dim in out. For an index of rank 0, out may also keep dim with length 1. If an
 * index is outside [0, length of dim), the operator writes nothing, and a wait for its work returns
 * the failure.
 * self and out have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, INT8, INT16, INT32, INT64, UINT8,
 * BOOL, COMPLEX64 or COMPLEX128.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnGatherV2GetWorkspaceSize(const aclTensor* self, int64_t dim,
                                                              const aclTensor* index,
                                                              aclTensor* out,
                                                              uint64_t* workspaceSize,
                                                              aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnGatherV2(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_GATHER_V2_H_ */
