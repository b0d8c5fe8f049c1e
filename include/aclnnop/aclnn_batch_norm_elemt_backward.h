#ifndef FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_ELEMT_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_ELEMT_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * gradInput = (gradOutput - sumDy / M - (input - mean) * invstd^2 * sumDyXmu / M) * invstd * weight
 * for each channel, where M is the sum of count. sumDy and sumDyXmu are the results of
 * aclnnBatchNormReduceBackward, summed over the parts of a batch.
 * gradOutput, input and gradInput have shape (N, C, ...), count has any shape, and the other
 * tensors have shape (C). weight may be null.
 * count may also hold integers. The other tensors are FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any
 * mix.
 * gradOutput, input and gradInput may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnBatchNormElemtBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* input, const aclTensor* mean,
    const aclTensor* invstd, const aclTensor* weight, const aclTensor* sumDy,
    const aclTensor* sumDyXmu, const aclTensor* count, aclTensor* gradInput,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnBatchNormElemtBackward(void* workspace, uint64_t workspaceSize,
                                                            aclOpExecutor* executor,
                                                            aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_ELEMT_BACKWARD_H_ */
