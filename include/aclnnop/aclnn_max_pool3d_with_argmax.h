#ifndef FOOTHILL_ACLNNOP_ACLNN_MAX_POOL3D_WITH_ARGMAX_H_
#define FOOTHILL_ACLNNOP_ACLNN_MAX_POOL3D_WITH_ARGMAX_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the maximum of each window over the last three axes of self, which has rank 4 or 5. NaN is
 * greatest. Each array is (depth, height, width), or one value for all. If an array is empty,
 * stride defaults to kernelSize, padding to 0 and dilation to 1. A padding is at most half the
 * kernel. If ceilMode is true, a last window that overhangs is kept.
 * indices is INT32 or INT64 and has the shape of out. It gets the row-major position, within those
 * axes, of the last NaN or else the first maximum of each window. A window that holds only padding
 * gets -1.
 * self and out have one dtype, which is FLOAT, FLOAT16, BFLOAT16, DOUBLE or an integer type. They
 * may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxPool3dWithArgmaxGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* kernelSize, const aclIntArray* stride,
    const aclIntArray* padding, const aclIntArray* dilation, bool ceilMode, aclTensor* out,
    aclTensor* indices, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxPool3dWithArgmax(void* workspace, uint64_t workspaceSize,
                                                         aclOpExecutor* executor,
                                                         aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MAX_POOL3D_WITH_ARGMAX_H_ */
