#ifndef FOOTHILL_ACLNNOP_ACLNN_GRID_SAMPLER2D_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_GRID_SAMPLER2D_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the gradients of aclnnGridSampler2D. gradOutput has the shape of its result, gradInput that
 * of input and gradGrid that of grid. outputMask has a flag for each of the two. A gradient that is
 * not wanted may be null, and is not written.
 * All tensors have one dtype: FLOAT, FLOAT16, BFLOAT16 or DOUBLE. gradOutput and input may not have
 * the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnGridSampler2DBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* input, const aclTensor* grid,
    int64_t interpolationMode, int64_t paddingMode, bool alignCorners,
    const aclBoolArray* outputMask, aclTensor* gradInput, aclTensor* gradGrid,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnGridSampler2DBackward(void* workspace, uint64_t workspaceSize,
                                                           aclOpExecutor* executor,
                                                           aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_GRID_SAMPLER2D_BACKWARD_H_ */
