#ifndef FOOTHILL_ACLNNOP_ACLNN_AVGPOOL3D_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_AVGPOOL3D_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradient of aclnnAvgPool3d, whose arguments these are. gradOutput has the shape of its out,
 * and gradInput that of self, whose elements are not read.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix, and may not have the format NHWC,
 * NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAvgPool3dBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclIntArray* kernelSize,
    const aclIntArray* stride, const aclIntArray* padding, bool ceilMode, bool countIncludePad,
    int64_t divisorOverride, aclTensor* gradInput, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAvgPool3dBackward(void* workspace, uint64_t workspaceSize,
                                                       aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_AVGPOOL3D_BACKWARD_H_ */
