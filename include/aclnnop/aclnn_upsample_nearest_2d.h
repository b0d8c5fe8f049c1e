#ifndef FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_NEAREST_2D_H_
#define FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_NEAREST_2D_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Resizes self (N, C, H, W) to out (N, C, oH, oW), where outputSize is (oH, oW). Element (i, j) of
 * an output plane is element (floor(i * H / oH), floor(j * W / oW)) of the input plane.
 * self and out have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, INT8, INT16, INT32, INT64, UINT8,
 * BOOL, COMPLEX64 or COMPLEX128.
 * self and out may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnUpsampleNearest2dGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* outputSize, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnUpsampleNearest2d(void* workspace, uint64_t workspaceSize,
                                                       aclOpExecutor* executor, aclrtStream stream);

/*
 * Resizes self (N, C, H, W) to out, whose sides are outputSize. No side is 0. Along each side,
 * element i is element floor(i * step) of the input. The step is 1 / scale, or the ratio of the
 * input's size to the output's if the scale is not above 0.
 * self and out have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, INT8, INT16, INT32, INT64, UINT8,
 * BOOL, COMPLEX64 or COMPLEX128. They may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnUpsampleNearest2dV2GetWorkspaceSize(
    const aclTensor* self, const aclIntArray* outputSize, float scalesH, float scalesW,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnUpsampleNearest2dV2(void* workspace, uint64_t workspaceSize,
                                                         aclOpExecutor* executor,
                                                         aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_NEAREST_2D_H_ */
