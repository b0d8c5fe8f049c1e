#ifndef FOOTHILL_ACLNNOP_ACLNN_HARDSWISH_BACKWARD_V2_H_
#define FOOTHILL_ACLNNOP_ACLNN_HARDSWISH_BACKWARD_V2_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * gradInput = 0 where self <= -3, gradOutput where self >= 3, and gradOutput * (self / 3 + 0.5)
 * between. It is the same as aclnnHardswishBackward. gradInput has the shape that gradOutput and
 * self broadcast to.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnHardswishBackwardV2GetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, aclTensor* gradInput,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnHardswishBackwardV2(void* workspace, uint64_t workspaceSize,
                                                         aclOpExecutor* executor,
                                                         aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_HARDSWISH_BACKWARD_V2_H_ */
