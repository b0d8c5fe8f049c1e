#ifndef FOOTHILL_ACLNNOP_ACLNN_GRID_SAMPLER3D_H_
#define FOOTHILL_ACLNNOP_ACLNN_GRID_SAMPLER3D_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Samples input (N, C, D, H, W) at the points of grid (N, oD, oH, oW, 3), into out (N, C, oD, oH,
 * oW). A point is (x, y, z), where x runs along W. The coordinates -1 and 1 are the centres of the
 * outermost elements with alignCorners, and otherwise their outer edges. interpolationMode is 0 for
 * trilinear or 1 for nearest. Beyond the edges, paddingMode is 0 for zeros, 1 for the border or 2
 * for a reflection. A channel of input has from 1 to 2^30 elements.
 * All tensors have one dtype: FLOAT, FLOAT16, BFLOAT16 or DOUBLE. input and out may not have the
 * format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnGridSampler3DGetWorkspaceSize(
    const aclTensor* input, const aclTensor* grid, int64_t interpolationMode, int64_t paddingMode,
    bool alignCorners, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnGridSampler3D(void* workspace, uint64_t workspaceSize,
                                                   aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_GRID_SAMPLER3D_H_ */
