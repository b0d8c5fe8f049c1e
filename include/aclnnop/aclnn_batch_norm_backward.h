#ifndef FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradients of aclnnBatchNorm. gradOutput and gradInput have the shape of input, (N, C, ...),
 * and the other tensors have shape (C). weight may be null. If training is true, the statistics are
 * saveMean and saveInvstd, and otherwise they are runningMean, runningVar and eps. The pair that is
 * not used may be null or have any shape.
 * outputMask has a flag for each of the three gradients. One whose flag is false may be null, and
 * is not written.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 * gradOutput, input and gradInput may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnBatchNormBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* input, const aclTensor* weight,
    const aclTensor* runningMean, const aclTensor* runningVar, const aclTensor* saveMean,
    const aclTensor* saveInvstd, bool training, double eps, const aclBoolArray* outputMask,
    aclTensor* gradInput, aclTensor* gradWeight, aclTensor* gradBias, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnBatchNormBackward(void* workspace, uint64_t workspaceSize,
                                                       aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_BACKWARD_H_ */
