#ifndef FOOTHILL_ACLNNOP_ACLNN_AMAX_H_
#define FOOTHILL_ACLNNOP_ACLNN_AMAX_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the greatest element of self along dim, or NaN if one of them is NaN.
 * dim holds distinct axes, which count from the end if negative. An empty dim means all axes, and
 * none of the reduced axes may have length 0. They stay in out with length 1 if keepDim is true,
 * and are dropped otherwise. If the result has rank 0, out may also have shape (1).
 * Both tensors have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, an integer dtype or BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAmaxGetWorkspaceSize(const aclTensor* self,
                                                          const aclIntArray* dim, bool keepDim,
                                                          aclTensor* out, uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAmax(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_AMAX_H_ */
