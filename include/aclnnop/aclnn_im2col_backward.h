#ifndef FOOTHILL_ACLNNOP_ACLNN_IM2COL_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_IM2COL_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Computes col2im, the gradient of aclnnIm2col. self is (N, C * kH * kW, L) or lacks N, and has a
 * column for each of the L windows over out, which is (N, C, H, W) or lacks N. Each element of out
 * gets the sum of the elements that lie on it, which for BOOL is their logical or. outputSize is
 * (H, W) and kernelSize is (kH, kW). The other arrays have two values too.
 * self and out have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, INT8, INT16, INT32, INT64, UINT8,
 * BOOL, COMPLEX64 or COMPLEX128. They may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnIm2colBackwardGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* outputSize, const aclIntArray* kernelSize,
    const aclIntArray* dilation, const aclIntArray* padding, const aclIntArray* stride,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnIm2colBackward(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_IM2COL_BACKWARD_H_ */
