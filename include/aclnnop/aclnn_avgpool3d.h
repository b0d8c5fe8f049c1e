#ifndef FOOTHILL_ACLNNOP_ACLNN_AVGPOOL3D_H_
#define FOOTHILL_ACLNNOP_ACLNN_AVGPOOL3D_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Averages each window over the last three axes of self, which has rank 4 or 5. Each array is
 * (depth, height, width), or one value for all. If stride is empty, the strides equal kernelSize. A
 * padding is at most half the kernel. If ceilMode is true, a last window that overhangs is kept.
 * Each sum is divided by divisorOverride. If that is 0, the divisor is the number of elements in
 * the window, which includes the padding if countIncludePad is true.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix, and may not have the format NHWC,
 * NDHWC or HWCN. Both may also be INT64, and the quotient is then truncated.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAvgPool3dGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* kernelSize, const aclIntArray* stride,
    const aclIntArray* padding, bool ceilMode, bool countIncludePad, int64_t divisorOverride,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAvgPool3d(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_AVGPOOL3D_H_ */
