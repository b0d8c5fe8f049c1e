#ifndef FOOTHILL_ACLNNOP_ACLNN_ONE_HOT_H_
#define FOOTHILL_ACLNNOP_ACLNN_ONE_HOT_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives self a new axis of length numClasses, which is axis number axis of out. Along it, out is
 * onValue at the index that self holds, and offValue elsewhere. If an index is outside [0,
 * numClasses), a wait for the operator's work returns the failure.
 * self has an integer dtype. onValue and offValue have one element each. They and out have one
 * floating-point, integer, BOOL or complex dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnOneHotGetWorkspaceSize(
    const aclTensor* self, int64_t numClasses, const aclTensor* onValue, const aclTensor* offValue,
    int64_t axis, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnOneHot(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ONE_HOT_H_ */
