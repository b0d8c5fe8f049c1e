#ifndef FOOTHILL_ACLNNOP_ACLNN_UNFOLD_GRAD_H_
#define FOOTHILL_ACLNNOP_ACLNN_UNFOLD_GRAD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradient of the windows of size elements that start at every step-th place along dim of a
 * tensor of shape inputSizes. gradOutput has that shape with the number of windows along dim, and a
 * further last axis of length size. Each element of gradInput, whose shape is inputSizes, is the
 * sum of the elements that stand for it in the windows.
 * gradOutput and gradInput have one floating-point, integer, BOOL or complex dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnUnfoldGradGetWorkspaceSize(
    const aclTensor* gradOutput, const aclIntArray* inputSizes, int64_t dim, int64_t size,
    int64_t step, aclTensor* gradInput, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnUnfoldGrad(void* workspace, uint64_t workspaceSize,
                                                aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_UNFOLD_GRAD_H_ */
