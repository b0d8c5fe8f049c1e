#ifndef FOOTHILL_ACLNNOP_ACLNN_RMS_NORM_GRAD_H_
#define FOOTHILL_ACLNNOP_ACLNN_RMS_NORM_GRAD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradients of aclnnRmsNorm. dy and dx have the shape of x, and dgamma that of gamma, which is
 * that of the last axes of x. rstd is the forward pass's, in any shape that has one element for
 * each run of those axes.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnRmsNormGradGetWorkspaceSize(
    const aclTensor* dy, const aclTensor* x, const aclTensor* rstd, const aclTensor* gamma,
    aclTensor* dx, aclTensor* dgamma, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnRmsNormGrad(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_RMS_NORM_GRAD_H_ */
