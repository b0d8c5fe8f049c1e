#ifndef FOOTHILL_ACLNNOP_ACLNN_HARDSIGMOID_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_HARDSIGMOID_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * gradInput = gradOutput / 6 where -3 < self < 3, and 0 elsewhere. gradInput has the shape that
 * gradOutput and self broadcast to.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnHardsigmoidBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, aclTensor* gradInput,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnHardsigmoidBackward(void* workspace, uint64_t workspaceSize,
                                                         aclOpExecutor* executor,
                                                         aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_HARDSIGMOID_BACKWARD_H_ */
