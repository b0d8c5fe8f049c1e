#ifndef FOOTHILL_ACLNNOP_ACLNN_SIGN_H_
#define FOOTHILL_ACLNNOP_ACLNN_SIGN_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = 1 where self is positive, -1 where it is negative, and 0 elsewhere, NaN included. out has
 * the shape of self.
 * Any mix of FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL and the integers, promoted as in PyTorch.
 * self may also be COMPLEX64 or COMPLEX128, if out is. That gives self / |self|, or 0 for 0.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnSignGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                                          uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnSign(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_SIGN_H_ */
