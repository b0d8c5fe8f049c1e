#ifndef FOOTHILL_ACLNNOP_ACLNN_MAX_POOL2D_WITH_INDICES_H_
#define FOOTHILL_ACLNNOP_ACLNN_MAX_POOL2D_WITH_INDICES_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the maximum of each window over the last two axes of self, which has rank 3 or 4. NaN is
 * greatest. Each array is (height, width), or one value for both. If an array is empty, stride
 * defaults to kernelSize, padding to 0 and dilation to 1. A padding is at most half the kernel. If
 * ceilMode is true, a last window that overhangs is kept.
 * indices is an INT8 mask that only aclnnMaxPool2dWithMaskBackward can read. It has the leading
 * axes of self, then one for the taps of the kernel, and then 32 * (ceil(windows / 16) + 1) bytes,
 * where windows counts those of one plane.
 * self and out have one dtype, which is FLOAT, FLOAT16, BFLOAT16, DOUBLE or an integer type. They
 * may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxPool2dWithMaskGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* kernelSize, const aclIntArray* stride,
    const aclIntArray* padding, const aclIntArray* dilation, bool ceilMode, aclTensor* out,
    aclTensor* indices, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxPool2dWithMask(void* workspace, uint64_t workspaceSize,
                                                       aclOpExecutor* executor, aclrtStream stream);

/*
 * Gives the maximum of each window over the last two axes of self, which has rank 3 or 4. NaN is
 * greatest. Each array is (height, width), or one value for all. If an array is empty, stride
 * defaults to kernelSize, padding to 0 and dilation to 1. A padding is at most half the kernel. If
 * ceilMode is true, a last window that overhangs is kept.
 * indices is INT32 or INT64 and has the shape of out. It gets the row-major position, within those
 * axes, of the last NaN or else the first maximum of each window. A window that holds only padding
 * gets -1.
 * self and out have one dtype, which is FLOAT, FLOAT16, BFLOAT16, DOUBLE or an integer type. They
 * may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxPool2dWithIndicesGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* kernelSize, const aclIntArray* stride,
    const aclIntArray* padding, const aclIntArray* dilation, bool ceilMode, aclTensor* out,
    aclTensor* indices, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxPool2dWithIndices(void* workspace, uint64_t workspaceSize,
                                                          aclOpExecutor* executor,
                                                          aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MAX_POOL2D_WITH_INDICES_H_ */
