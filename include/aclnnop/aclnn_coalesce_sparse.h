#ifndef FOOTHILL_ACLNNOP_ACLNN_COALESCE_SPARSE_H_
#define FOOTHILL_ACLNNOP_ACLNN_COALESCE_SPARSE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Merges the entries of a sparse tensor that have the same coordinates. Entry i has the coordinates
 * indices[i] and the value values[i], and goes to row uniqueIndices[i] of newIndices and newValues.
 * Values that share a row are added in order. A row that no entry reaches is 0. Both outputs have a
 * row for each element of uniqueLen, whose values are not read. If an index is outside those rows,
 * a wait for the operator's work returns the failure.
 * uniqueLen and uniqueIndices have rank 1, and indices has rank 2. They are INT32 or INT64, and
 * newIndices has the dtype of indices. values and newValues have one floating-point, integer, BOOL
 * or complex dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnCoalesceSparseGetWorkspaceSize(
    const aclTensor* uniqueLen, const aclTensor* uniqueIndices, const aclTensor* indices,
    const aclTensor* values, aclTensor* newIndices, aclTensor* newValues, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnCoalesceSparse(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_COALESCE_SPARSE_H_ */
