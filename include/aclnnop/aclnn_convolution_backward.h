#ifndef FOOTHILL_ACLNNOP_ACLNN_CONVOLUTION_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_CONVOLUTION_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradients of aclnnConvolution, whose arguments these are. gradOutput has the shape of its
 * out. gradInput and gradWeight have the shapes of input and weight, and gradBias has an element
 * for each channel of gradOutput. biasSizes is not read, and may be null.
 * outputMask has a flag for each of the three gradients. One whose flag is false may be null, and
 * is not written.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 * cubeMathType is 0 to 4, and never lowers the precision.
 * No tensor but gradBias may have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnConvolutionBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* input, const aclTensor* weight,
    const aclIntArray* biasSizes, const aclIntArray* stride, const aclIntArray* padding,
    const aclIntArray* dilation, bool transposed, const aclIntArray* outputPadding, int64_t groups,
    const aclBoolArray* outputMask, int8_t cubeMathType, aclTensor* gradInput,
    aclTensor* gradWeight, aclTensor* gradBias, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnConvolutionBackward(void* workspace, uint64_t workspaceSize,
                                                         aclOpExecutor* executor,
                                                         aclrtStream stream);

/*
 * The gradients of aclnnConvTbc, whose self is input here. gradOutput has the shape of its out, and
 * the three outputs have those of input, weight and bias. The elements of bias are not read.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix. cubeMathType is 0 to 4, and never
 * lowers the precision.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnConvTbcBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* input, const aclTensor* weight,
    const aclTensor* bias, int64_t pad, int8_t cubeMathType, aclTensor* gradInput,
    aclTensor* gradWeight, aclTensor* gradBias, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnConvTbcBackward(void* workspace, uint64_t workspaceSize,
                                                     aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CONVOLUTION_BACKWARD_H_ */
