#ifndef FOOTHILL_ACLNNOP_ACLNN_NLL_LOSS_H_
#define FOOTHILL_ACLNNOP_ACLNN_NLL_LOSS_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The negative log likelihood. The loss of sample n is -weight[target[n]] * self[n][target[n]], or
 * 0 if its target is ignoreIndex. reduction is 0 for each loss, 1 for their sum divided by
 * totalWeight, and 2 for their sum. totalWeight is the sum of weight[target[n]] over the samples
 * that are not ignored, but is 0 if self has rank 2 and reduction is 0. If a target is neither
 * ignoreIndex nor in [0, C), the operator writes nothing, and a wait for the operator's work
 * returns the failure.
 * self has shape (N, C) and target (N), or else self has shape (C) and target () or (1). weight has
 * shape (C). out has shape (N) if the losses of a batch are not reduced. Otherwise it has shape ()
 * or (1), as does totalWeight.
 * target is INT64, INT32 or UINT8. The other tensors have one dtype: FLOAT, FLOAT16, BFLOAT16 or
 * DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnNLLLossGetWorkspaceSize(
    const aclTensor* self, const aclTensor* target, const aclTensor* weight, int64_t reduction,
    int64_t ignoreIndex, aclTensor* out, aclTensor* totalWeight, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnNLLLoss(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_NLL_LOSS_H_ */
