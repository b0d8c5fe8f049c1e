#ifndef FOOTHILL_ACLNNOP_ACLNN_AVGPOOL2D_H_
#define FOOTHILL_ACLNNOP_ACLNN_AVGPOOL2D_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Averages each window over the last two axes of self, which has rank 3 or 4. Each array is
 * (height, width), or one value for both. If strides is empty, the strides equal kernelSize. A
 * padding is at most half the kernel. If ceilMode is true, a last window that overhangs is kept.
 * Each sum is divided by divisorOverride. If that is 0, the divisor is the number of elements in
 * the window, which includes the padding if countIncludePad is true. cubeMathType is 0 to 4, and
 * has no effect.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix. Both may also be INT64, and the
 * quotient is then truncated.
 * self and out may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAvgPool2dGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* kernelSize, const aclIntArray* strides,
    const aclIntArray* paddings, bool ceilMode, bool countIncludePad, int64_t divisorOverride,
    int8_t cubeMathType, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAvgPool2d(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_AVGPOOL2D_H_ */
