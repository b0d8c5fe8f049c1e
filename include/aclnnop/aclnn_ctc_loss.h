#ifndef FOOTHILL_ACLNNOP_ACLNN_CTC_LOSS_H_
#define FOOTHILL_ACLNNOP_ACLNN_CTC_LOSS_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The connectionist temporal classification loss. negLogLikelihood[n] is minus the logarithm of the
 * probability that the first inputLengths[n] frames of sample n spell its targetLengths[n] labels.
 * It is infinite if they cannot, whatever zeroInfinity says. If a label is not in [0, C), the
 * operator writes nothing, and a wait for the operator's work returns the failure.
 * logProbs has shape (T, N, C) and is not empty, and blank is one of its classes. targets has shape
 * (N, S) or a wider one, where S is the greatest of targetLengths, or else it holds the labels of
 * all samples in one row. negLogLikelihood has shape (N). If logProbs has shape (T, C), N is 1 and
 * that shape is ().
 * logAlpha gets the forward variables, which aclnnCtcLossBackward needs. Its shape is (N, T, W),
 * where W is 2 * S + 1 rounded up to a multiple of 8. Beyond the frames and states of a sample it
 * holds -infinity.
 * targets is INT64 or INT32. The other tensors have one dtype: FLOAT or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnCtcLossGetWorkspaceSize(
    const aclTensor* logProbs, const aclTensor* targets, const aclIntArray* inputLengths,
    const aclIntArray* targetLengths, int64_t blank, bool zeroInfinity, aclTensor* negLogLikelihood,
    aclTensor* logAlpha, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnCtcLoss(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CTC_LOSS_H_ */
