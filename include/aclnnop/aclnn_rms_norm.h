#ifndef FOOTHILL_ACLNNOP_ACLNN_RMS_NORM_H_
#define FOOTHILL_ACLNNOP_ACLNN_RMS_NORM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * yOut = x * rstd * gamma, where rstd = 1 / sqrt(mean(x^2) + epsilon). The mean is taken over the
 * last axes of x, whose sizes are the shape of gamma. rstdOut may have any shape with one element
 * for each mean.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnRmsNormGetWorkspaceSize(const aclTensor* x,
                                                             const aclTensor* gamma, double epsilon,
                                                             aclTensor* yOut, aclTensor* rstdOut,
                                                             uint64_t* workspaceSize,
                                                             aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnRmsNorm(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_RMS_NORM_H_ */
