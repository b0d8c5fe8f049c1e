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

/*
 * aclnnConvolution over two spatial axes, with a group for each channel of self. self is (N, C, H,
 * W) and weight is (C * M, 1, kH, kW), where kernelSize is (kH, kW) or one value for both. The
 * other arguments, the dtypes and the formats are those of aclnnConvolution.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnConvDepthwise2dGetWorkspaceSize(
    const aclTensor* self, const aclTensor* weight, const aclIntArray* kernelSize,
    const aclTensor* bias, const aclIntArray* stride, const aclIntArray* padding,
    const aclIntArray* dilation, aclTensor* out, int8_t cubeMathType, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnConvDepthwise2d(void* workspace, uint64_t workspaceSize,
                                                     aclOpExecutor* executor, aclrtStream stream);

/*
 * Computes torch.conv_tbc, a convolution over time. self is (T, B, I), weight is (K, I, O) and bias
 * is (O). The first axis of self gets pad zeros at each end, so out is (T + 2 * pad - K + 1, B, O).
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE or an integer type, in any mix, but out is an
 * integer only if the inputs are. cubeMathType is 0 to 4, and never lowers the precision.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnConvTbcGetWorkspaceSize(
    const aclTensor* self, const aclTensor* weight, const aclTensor* bias, int64_t pad,
    aclTensor* out, int8_t cubeMathType, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnConvTbc(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CONVOLUTION_H_ */
