#ifndef FOOTHILL_ACLNNOP_ACLNN_CONVOLUTION_H_
#define FOOTHILL_ACLNNOP_ACLNN_CONVOLUTION_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Computes torch.convolution over 1 to 3 spatial axes. input is (N, I, ...) and out is (N, O, ...).
 * weight is (O, I / groups, ...), or (I, O / groups, ...) if transposed is true. bias is null or
 * has shape (O).
 * Each array has one value for every spatial axis, or one value for all, and its values are below
 * 2^31. outputPadding is read only if transposed is true, and must be less than the stride or the
 * dilation.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE or an integer type, in any mix, but out is an
 * integer only if the inputs are. cubeMathType is 0 to 4, and never lowers the precision.
 * input, weight and out may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnConvolutionGetWorkspaceSize(
    const aclTensor* input, const aclTensor* weight, const aclTensor* bias,
    const aclIntArray* stride, const aclIntArray* padding, const aclIntArray* dilation,
    bool transposed, const aclIntArray* outputPadding, int64_t groups, aclTensor* out,
    int8_t cubeMathType, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnConvolution(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CONVOLUTION_H_ */
