#ifndef FOOTHILL_ACLNNOP_ACLNN_AFFINE_GRID_H_
#define FOOTHILL_ACLNNOP_ACLNN_AFFINE_GRID_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the grid that applies an affine map to each image of a batch. size is the shape (N, C, H,
 * W) of the sampled images, theta is (N, 2, 3) and out is (N, H, W, 2). Or else they are (N, C, D,
 * H, W), (N, 3, 4) and (N, D, H, W, 3). A point of out is theta times (x, y, 1) or (x, y, z, 1),
 * where x runs along W. The coordinates -1 and 1 are the centres of the outermost elements with
 * alignCorners, and otherwise their outer edges.
 * theta and out have one dtype: FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAffineGridGetWorkspaceSize(const aclTensor* theta,
                                                                const aclIntArray* size,
                                                                bool alignCorners, aclTensor* out,
                                                                uint64_t* workspaceSize,
                                                                aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAffineGrid(void* workspace, uint64_t workspaceSize,
                                                aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_AFFINE_GRID_H_ */
