#ifndef FOOTHILL_ACLNNOP_ACLNN_LAYER_NORM_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_LAYER_NORM_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradients of aclnnLayerNorm, where mean and rstd are its meanOut and rstdOut. gradOutput and
 * gradInput have the shape of input. weight, bias, gradWeight and gradBias have the shape
 * normalizedShape. weight and bias may be null, and bias is not read.
 * outputMask has a flag for each of the three gradients. One whose flag is false may be null, and
 * is not written.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnLayerNormBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* input, const aclIntArray* normalizedShape,
    const aclTensor* mean, const aclTensor* rstd, const aclTensor* weight, const aclTensor* bias,
    const aclBoolArray* outputMask, aclTensor* gradInput, aclTensor* gradWeight,
    aclTensor* gradBias, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnLayerNormBackward(void* workspace, uint64_t workspaceSize,
                                                       aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_LAYER_NORM_BACKWARD_H_ */
