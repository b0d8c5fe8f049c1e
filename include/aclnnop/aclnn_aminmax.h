#ifndef FOOTHILL_ACLNNOP_ACLNN_AMINMAX_H_
#define FOOTHILL_ACLNNOP_ACLNN_AMINMAX_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the least and the greatest element of self along dim. Both are NaN if one of the elements
 * is. None of the reduced axes may have length 0.
 * dim holds distinct axes, which count from the end if negative. An empty dim means all axes. The
 * reduced axes stay with length 1 if keepDim is true, and are dropped otherwise. A result of rank 0
 * may also have shape (1).
 * All tensors have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, an integer dtype or BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAminmaxGetWorkspaceSize(const aclTensor* self,
                                                             const aclIntArray* dim, bool keepDim,
                                                             aclTensor* min, aclTensor* max,
                                                             uint64_t* workspaceSize,
                                                             aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAminmax(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_AMINMAX_H_ */
