#ifndef FOOTHILL_ACLNNOP_ACLNN_MULTILABEL_MARGIN_LOSS_H_
#define FOOTHILL_ACLNNOP_ACLNN_MULTILABEL_MARGIN_LOSS_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The labels of a sample are the elements of its row of target before the first -1. Its loss is the
 * sum of max(0, 1 - self[label] + self[other]) / C over its labels and the classes that are not
 * among them. isTarget is 1 for the labels and 0 for the other classes. If an element of target is
 * not in [-1, C), the operator writes nothing, and a wait for the operator's work returns the
 * failure.
 * self, target and isTarget have shape (N, C), or else (C) for one sample, where () may stand for
 * (1). C is at least 1. If N is 0, isTarget may have any shape without elements. With a reduction
 * of 0, output holds each loss. With 1 it is their mean, and with 2 their sum. It has shape (N) if
 * the losses of a batch are not reduced, and otherwise () or (1).
 * target is INT64 or INT32. The other tensors are FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMultilabelMarginLossGetWorkspaceSize(
    const aclTensor* self, const aclTensor* target, int64_t reduction, aclTensor* output,
    aclTensor* isTarget, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMultilabelMarginLoss(void* workspace, uint64_t workspaceSize,
                                                          aclOpExecutor* executor,
                                                          aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MULTILABEL_MARGIN_LOSS_H_ */
