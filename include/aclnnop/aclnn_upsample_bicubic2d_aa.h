#ifndef FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_BICUBIC2D_AA_H_
#define FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_BICUBIC2D_AA_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Resizes self (N, C, H, W) to out, whose sides are outputSize. No side is 0. Along each side,
 * element i is a mean whose weights are the cubic kernel with a = -0.5 around (i + 0.5) * step -
 * 0.5. A step above 1 widens the kernel by that factor. The step is 1 / scale, or the ratio of the
 * input's size to the output's if the scale is not above 0. With alignCorners, the step is (input
 * size - 1) / (output size - 1).
 * self and out have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE or UINT8. They may not have the
 * format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnUpsampleBicubic2dAAGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* outputSize, bool alignCorners, double scalesH,
    double scalesW, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnUpsampleBicubic2dAA(void* workspace, uint64_t workspaceSize,
                                                         aclOpExecutor* executor,
                                                         aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_BICUBIC2D_AA_H_ */
