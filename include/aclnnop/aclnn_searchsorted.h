#ifndef FOOTHILL_ACLNNOP_ACLNN_SEARCHSORTED_H_
#define FOOTHILL_ACLNNOP_ACLNN_SEARCHSORTED_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives, for each element of self, the first position along the last axis of sortedSequence at
 * which it could be inserted without breaking the ascending order, or the last such position if
 * right is true. The two are promoted to one dtype first. NaN goes to the end.
 * A 1-D sortedSequence serves all of self. Otherwise their shapes may differ only along the last
 * axis. If sorter is not null, it holds the positions that sort sortedSequence along that axis, and
 * has its shape. A position outside the axis is an error at the next synchronisation.
 * Both have a floating-point or integer dtype, and self may also be BOOL. sorter is INT32 or INT64.
 * out has the shape of self, and is INT32 if outInt32 is true and INT64 otherwise.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnSearchSortedGetWorkspaceSize(
    const aclTensor* sortedSequence, const aclTensor* self, bool outInt32, bool right,
    const aclTensor* sorter, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnSearchSorted(void* workspace, uint64_t workspaceSize,
                                                  aclOpExecutor* executor, aclrtStream stream);

/*
 * As aclnnSearchSorted, for one value. sortedSequence is 1-D, and out has shape ().
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnSearchSortedsGetWorkspaceSize(
    const aclTensor* sortedSequence, const aclScalar* self, bool outInt32, bool right,
    const aclTensor* sorter, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnSearchSorteds(void* workspace, uint64_t workspaceSize,
                                                   aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_SEARCHSORTED_H_ */
