#ifndef FOOTHILL_ACLNNOP_ACLNN_NLL_LOSS_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_NLL_LOSS_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradient of aclnnNLLLoss, whose header gives the arguments' dtypes and shapes.
 * gradInput[n][target[n]] is -weight[target[n]] times the sample's element of gradOutput, which is
 * first divided by totalWeight if reduction is 1. All other elements are 0, as are those of ignored
 * samples. If a target is neither ignoreIndex nor in [0, C), the operator writes nothing, and a
 * wait for the operator's work returns the failure.
 * gradOutput has the shape of the loss. gradInput has the shape of self, whose elements are not
 * read.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnNLLLossBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclTensor* target,
    const aclTensor* weight, int64_t reduction, int64_t ignoreIndex, const aclTensor* totalWeight,
    aclTensor* gradInput, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnNLLLossBackward(void* workspace, uint64_t workspaceSize,
                                                     aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_NLL_LOSS_BACKWARD_H_ */
