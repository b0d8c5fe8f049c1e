#ifndef FOOTHILL_ACLNNOP_ACLNN_LEAKY_RELU_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_LEAKY_RELU_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * gradInput = gradOutput where self is positive, and negativeSlope * gradOutput elsewhere. If
 * selfIsResult is true, self is the result of aclnnLeakyRelu, and negativeSlope must not be
 * negative. gradInput has the shape that gradOutput and self broadcast to.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnLeakyReluBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclScalar* negativeSlope,
    bool selfIsResult, aclTensor* gradInput, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnLeakyReluBackward(void* workspace, uint64_t workspaceSize,
                                                       aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_LEAKY_RELU_BACKWARD_H_ */
