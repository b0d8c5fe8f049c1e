#ifndef FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_NEAREST_1D_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_NEAREST_1D_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the gradient of aclnnUpsampleNearest1dV2. inputSize is the shape of gradInput, (N, C, L).
 * gradOutput has that shape with outputSize as its sides. No side is 0.
 * gradOutput and gradInput have one dtype: FLOAT, FLOAT16, BFLOAT16 or DOUBLE. They may not have
 * the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnUpsampleNearest1dBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclIntArray* outputSize, const aclIntArray* inputSize,
    double scales, aclTensor* gradInput, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnUpsampleNearest1dBackward(void* workspace,
                                                               uint64_t workspaceSize,
                                                               aclOpExecutor* executor,
                                                               aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_UPSAMPLE_NEAREST_1D_BACKWARD_H_ */
