#ifndef FOOTHILL_ACLNNOP_ACLNN_CTC_LOSS_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_CTC_LOSS_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradient of aclnnCtcLoss, whose arguments and results it takes. As in PyTorch, it is that for
 * the logits of which logProbs is the log-softmax: gradOutput[n] * (exp(logProbs) - the share of
 * the paths that emit this class in this frame). It is 0 beyond the frames of a sample. For a
 * sample whose loss is infinite, it is 0 if zeroInfinity is true and otherwise NaN.
 * gradOutput has the shape of negLogLikelihood, and gradInput that of logProbs. All tensors but
 * targets have one dtype: FLOAT or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnCtcLossBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* logProbs, const aclTensor* targets,
    const aclIntArray* inputLengths, const aclIntArray* targetLengths,
    const aclTensor* negLogLikelihood, const aclTensor* logAlpha, int64_t blank, bool zeroInfinity,
    aclTensor* gradInput, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnCtcLossBackward(void* workspace, uint64_t workspaceSize,
                                                     aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CTC_LOSS_BACKWARD_H_ */
