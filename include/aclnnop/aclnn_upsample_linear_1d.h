#ifndef FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_LINEAR_1D_H_
#define FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_LINEAR_1D_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Resizes self (N, C, L) to out, whose sides are outputSize. No side is 0. Along each side, element
 * i is interpolated linearly at (i + 0.5) * step - 0.5. The step is 1 / scale, or the ratio of the
 * input's size to the output's if the scale is not above 0. With alignCorners, the step is (input
 * size - 1) / (output size - 1), and the position is i * step.
 * self and out have one dtype: FLOAT, FLOAT16, BFLOAT16 or DOUBLE. They may not have the format
 * NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnUpsampleLinear1dGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* outputSize, bool alignCorners, double scales,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnUpsampleLinear1d(void* workspace, uint64_t workspaceSize,
                                                      aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_LINEAR_1D_H_ */
