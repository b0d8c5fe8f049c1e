#ifndef FOOTHILL_ACLNNOP_ACLNN_THRESHOLD_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_THRESHOLD_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * gradInput = 0 where self <= threshold, and gradOutput elsewhere, which includes a self of NaN.
 * With a threshold of 0 it is the gradient of aclnnRelu. gradInput has the shape that gradOutput
 * and self broadcast to.
 * Any mix of FLOAT, FLOAT16, BFLOAT16, DOUBLE and the integers, promoted as in PyTorch. If the
 * result is an integer, threshold is truncated and must lie in its range.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnThresholdBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclScalar* threshold,
    aclTensor* gradInput, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnThresholdBackward(void* workspace, uint64_t workspaceSize,
                                                       aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_THRESHOLD_BACKWARD_H_ */
