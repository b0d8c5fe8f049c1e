#ifndef FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_NEAREST_3D_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_NEAREST_3D_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the gradient of aclnnUpsampleNearest3d. inputSize is the shape of gradInput, (N, C, D, H,
 * W). gradOutput has that shape with outputSize as its sides. No side is 0.
 * gradOutput and gradInput have one dtype: FLOAT, FLOAT16, BFLOAT16 or DOUBLE. They may not have
 * the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnUpsampleNearest3dBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclIntArray* outputSize, const aclIntArray* inputSize,
    double scalesD, double scalesH, double scalesW, aclTensor* gradInput, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnUpsampleNearest3dBackward(void* workspace,
                                                               uint64_t workspaceSize,
                                                               aclOpExecutor* executor,
                                                               aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_NEAREST_3D_BACKWARD_H_ */
