#ifndef FOOTHILL_ACLNNOP_ACLNN_ADAPTIVE_AVG_POOL3D_H_
#define FOOTHILL_ACLNNOP_ACLNN_ADAPTIVE_AVG_POOL3D_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Averages windows over the last three axes of self, which has rank 4 or 5. outputSize is (depth,
 * height, width). Along an axis of n elements and m windows, window i reaches from floor(i * n / m)
 * to before ceil((i + 1) * n / m).
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix, and may not have the format NHWC,
 * NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAdaptiveAvgPool3dGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* outputSize, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAdaptiveAvgPool3d(void* workspace, uint64_t workspaceSize,
                                                       aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ADAPTIVE_AVG_POOL3D_H_ */
