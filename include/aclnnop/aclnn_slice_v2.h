#ifndef FOOTHILL_ACLNNOP_ACLNN_SLICE_V2_H_
#define FOOTHILL_ACLNNOP_ACLNN_SLICE_V2_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * As aclnnSlice along several axes: axes[i] keeps every steps[i]-th element from starts[i] on and
 * before ends[i]. The four arrays have one length, and axes names no axis twice.
 * self and out have one floating-point, integer, BOOL or complex dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnSliceV2GetWorkspaceSize(
    const aclTensor* self, const aclIntArray* starts, const aclIntArray* ends,
    const aclIntArray* axes, const aclIntArray* steps, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnSliceV2(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_SLICE_V2_H_ */
