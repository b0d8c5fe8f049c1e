#ifndef FOOTHILL_ACLNNOP_ACLNN_ADAPTIVE_MAX_POOL3D_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_ADAPTIVE_MAX_POOL3D_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradient of aclnnAdaptiveMaxPool3d, whose indices these are. gradOutput has the shape of its
 * out, and gradInput that of self, whose elements are not read. Each gradient is added to the
 * element that indices names. The position -1 names none, and any other outside the plane is an
 * error at the next synchronisation.
 * indices is INT32 or INT64. The other tensors are FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix,
 * and may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAdaptiveMaxPool3dBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclTensor* indices,
    aclTensor* gradInput, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAdaptiveMaxPool3dBackward(void* workspace,
                                                               uint64_t workspaceSize,
                                                               aclOpExecutor* executor,
                                                               aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ADAPTIVE_MAX_POOL3D_BACKWARD_H_ */
