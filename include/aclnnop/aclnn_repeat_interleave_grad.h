#ifndef FOOTHILL_ACLNNOP_ACLNN_REPEAT_INTERLEAVE_GRAD_H_
#define FOOTHILL_ACLNNOP_ACLNN_REPEAT_INTERLEAVE_GRAD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradient of aclnnRepeatInterleaveWithDim: slice i of gradInput along dim is the sum of the
 * next repeats[i] slices of gradOutput. repeats is INT32 or INT64, of rank 0 or 1. It has a count
 * for each slice of gradInput, or one for all. If a count is negative, or their sum is not the
 * length of dim in gradOutput, a wait for the operator's work returns the failure.
 * gradOutput and gradInput have one floating-point, integer, BOOL or complex dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnRepeatInterleaveGradGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* repeats, int64_t dim, aclTensor* gradInput,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnRepeatInterleaveGrad(void* workspace, uint64_t workspaceSize,
                                                          aclOpExecutor* executor,
                                                          aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_REPEAT_INTERLEAVE_GRAD_H_ */
