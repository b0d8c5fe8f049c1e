#ifndef FOOTHILL_ACLNNOP_ACLNN_GROUP_NORM_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_GROUP_NORM_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradients of aclnnGroupNorm. gradOutput, input and gradInput have shape (N, C, ...), with HxW
 * elements in each plane. mean and rstd are the forward pass's, of shape (N, group). gamma, which
 * may be null, gradGamma and gradBeta have shape (C). outputMask has a flag for each of the three
 * gradients. One that it does not ask for is not written, and may be null or have any shape.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 * gradOutput, input and gradInput may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnGroupNormBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* input, const aclTensor* mean,
    const aclTensor* rstd, const aclTensor* gamma, int64_t N, int64_t C, int64_t HxW, int64_t group,
    const aclBoolArray* outputMask, aclTensor* gradInput, aclTensor* gradGamma, aclTensor* gradBeta,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnGroupNormBackward(void* workspace, uint64_t workspaceSize,
                                                       aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_GROUP_NORM_BACKWARD_H_ */
