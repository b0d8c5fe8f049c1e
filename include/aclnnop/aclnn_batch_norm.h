#ifndef FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_H_
#define FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = (input - mean) / sqrt(variance + eps) * weight + bias for each channel of input, which has
 * shape (N, C, ...). The other tensors but out have shape (C), and may be null.
 * If training is true, input may not be empty, and the mean and the biased variance are those of
 * the channel. saveMean gets the mean, and saveInvstd gets 1 / sqrt(variance + eps). runningMean
 * becomes (1 - momentum) * runningMean + momentum * mean, and runningVar moves towards the unbiased
 * variance in the same way.
 * If training is false, runningMean and runningVar are the statistics, and may not be null. Then
 * only out is written, and saveMean and saveInvstd may have any shape.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 * input and out may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnBatchNormGetWorkspaceSize(
    const aclTensor* input, const aclTensor* weight, const aclTensor* bias, aclTensor* runningMean,
    aclTensor* runningVar, bool training, double momentum, double eps, aclTensor* out,
    aclTensor* saveMean, aclTensor* saveInvstd, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnBatchNorm(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_H_ */
