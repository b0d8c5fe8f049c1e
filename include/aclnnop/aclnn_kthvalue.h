#ifndef FOOTHILL_ACLNNOP_ACLNN_KTHVALUE_H_
#define FOOTHILL_ACLNNOP_ACLNN_KTHVALUE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The k-th smallest element of each slice along axis dim, and its position there. k counts from 1.
 * NaN comes last, and equal elements are ordered by position.
 * self is FLOAT, FLOAT16, BFLOAT16, DOUBLE, UINT8, INT8, INT16, INT32 or INT64.
 * valuesOut has the dtype of self and indicesOut is INT64. Both have the shape of self without
 * axis dim, or with that axis of length 1 if keepDim. The axis may not be empty.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnKthvalueGetWorkspaceSize(
    const aclTensor* self, int64_t k, int64_t dim, bool keepDim, aclTensor* valuesOut,
    aclTensor* indicesOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnKthvalue(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_KTHVALUE_H_ */
