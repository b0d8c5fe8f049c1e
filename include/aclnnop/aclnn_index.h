#ifndef FOOTHILL_ACLNNOP_ACLNN_INDEX_H_
#define FOOTHILL_ACLNNOP_ACLNN_INDEX_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Advanced indexing, as in NumPy: out = self[indices[0], indices[1], ...]. Entry i of the list is
 * for axis i of self. It is an INT32 or INT64 index, or else a placeholder of shape (0) with the
 * dtype of self, which keeps the whole axis. If an entry could be either, the shape of out decides.
 * The indices broadcast to one shape. In out, that shape replaces the indexed axes if those are
 * adjacent, and comes first otherwise. A negative index counts from the end. If one is outside
 * [-length, length) of its axis, the operator writes nothing, and a wait for the operator's work
 * returns the failure.
 * self and out have one floating-point, integer, BOOL or complex dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnIndexGetWorkspaceSize(const aclTensor* self,
                                                           const aclTensorList* indices,
                                                           aclTensor* out, uint64_t* workspaceSize,
                                                           aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnIndex(void* workspace, uint64_t workspaceSize,
                                           aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_INDEX_H_ */
