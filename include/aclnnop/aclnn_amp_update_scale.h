#ifndef FOOTHILL_ACLNNOP_ACLNN_AMP_UPDATE_SCALE_H_
#define FOOTHILL_ACLNNOP_ACLNN_AMP_UPDATE_SCALE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Updates the scale of a loss after a step of mixed-precision training. If foundInf is not 0, the
 * scale is multiplied by backoffFactor and the tracker becomes 0. Otherwise the tracker grows by 1.
 * If it then equals growthInterval, it becomes 0, and the scale is multiplied by growthFactor
 * unless the product would not be finite.
 * Each tensor has one element. The trackers are INT32, and the others FLOAT. The outputs may be the
 * same tensors as scale and growthTracker.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAmpUpdateScaleGetWorkspaceSize(
    const aclTensor* scale, const aclTensor* growthTracker, const aclTensor* foundInf,
    double growthFactor, double backoffFactor, int64_t growthInterval, aclTensor* scaleOut,
    aclTensor* growthTrackerOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAmpUpdateScale(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_AMP_UPDATE_SCALE_H_ */
