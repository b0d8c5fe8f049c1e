#ifndef FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_TRILINEAR_3D_H_
#define FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_TRILINEAR_3D_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Resizes input (N, C, D, H, W) to out, whose sides are outputSize. No side is 0. Along each side,
 * element i is interpolated linearly at (i + 0.5) * step - 0.5. The step is 1 / scale, or the ratio
 * of the input's size to the output's if the scale is not above 0. With alignCorners, the step is
 * (input size - 1) / (output size - 1), and the position is i * step.
 * input and out have one dtype: FLOAT, FLOAT16, BFLOAT16 or DOUBLE. They may not have the format
 * NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnUpsampleTrilinear3dGetWorkspaceSize(
    const aclTensor* input, const aclIntArray* outputSize, bool alignCorners, double scalesD,
    double scalesH, double scalesW, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnUpsampleTrilinear3d(void* workspace, uint64_t workspaceSize,
                                                         aclOpExecutor* executor,
                                                         aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_TRILINEAR_3D_H_ */
