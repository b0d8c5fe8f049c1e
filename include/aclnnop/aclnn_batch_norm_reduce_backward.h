#ifndef FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_REDUCE_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_REDUCE_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Sums over each channel of input and gradOutput, which have shape (N, C, ...). If inputG is true,
 * sumDy gets the sum of gradOutput, and sumDyXmu that of gradOutput * (input - mean). If weightG is
 * true, gradWeight gets the second sum times invstd. If biasG is true, gradBias gets the first. An
 * output that is not asked for is not written, and may be null or have any shape. The other tensors
 * have shape (C). weight may be null, and its elements are not read.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 * gradOutput and input may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnBatchNormReduceBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* input, const aclTensor* mean,
    const aclTensor* invstd, const aclTensor* weight, bool inputG, bool weightG, bool biasG,
    aclTensor* sumDy, aclTensor* sumDyXmu, aclTensor* gradWeight, aclTensor* gradBias,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnBatchNormReduceBackward(void* workspace,
                                                             uint64_t workspaceSize,
                                                             aclOpExecutor* executor,
                                                             aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_REDUCE_BACKWARD_H_ */
