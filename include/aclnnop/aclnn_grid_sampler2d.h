#ifndef FOOTHILL_ACLNNOP_ACLNN_GRID_SAMPLER2D_H_
#define FOOTHILL_ACLNNOP_ACLNN_GRID_SAMPLER2D_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Samples input (N, C, H, W) at the points of grid (N, oH, oW, 2), into out (N, C, oH, oW). A point
 * is (x, y), where x runs along W. The coordinates -1 and 1 are the centres of the outermost
 * elements with alignCorners, and otherwise their outer edges. interpolationMode is 0 for bilinear,
 * 1 for nearest or 2 for bicubic. Beyond the edges, paddingMode is 0 for zeros, 1 for the border or
 * 2 for a reflection. A channel of input has from 1 to 2^30 elements.
 * All tensors have one dtype: FLOAT, FLOAT16, BFLOAT16 or DOUBLE. input and out may not have the
 * format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnGridSampler2DGetWorkspaceSize(
    const aclTensor* input, const aclTensor* grid, int64_t interpolationMode, int64_t paddingMode,
    bool alignCorners, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnGridSampler2D(void* workspace, uint64_t workspaceSize,
                                                   aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_GRID_SAMPLER2D_H_ */
