#ifndef FOOTHILL_ACLNNOP_ACLNN_KL_DIV_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_KL_DIV_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradient of aclnnKlDiv for self: gradOutput * -target, or gradOutput * -exp(target) if
 * logTarget is true.
 * self and target broadcast, and gradOutput broadcasts to that shape. A reduction of 1 divides the
 * result by the number of losses, and 0 and 2 do not. gradInput has that shape too, or else the
 * shape of self, and is then summed over the axes along which self was broadcast.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnKlDivBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclTensor* target, int64_t reduction,
    bool logTarget, aclTensor* gradInput, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnKlDivBackward(void* workspace, uint64_t workspaceSize,
                                                   aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_KL_DIV_BACKWARD_H_ */
