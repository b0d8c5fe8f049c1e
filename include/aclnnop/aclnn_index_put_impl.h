#ifndef FOOTHILL_ACLNNOP_ACLNN_INDEX_PUT_IMPL_H_
#define FOOTHILL_ACLNNOP_ACLNN_INDEX_PUT_IMPL_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * selfRef[indices[0], indices[1], ...] = values, or += with accumulate. indices is as for
 * aclnnIndex, and holds at least one index. values broadcasts to the shape that aclnnIndex would
 * give. Values reach one place in row-major order, so the last assignment counts. If an index is
 * outside [-length, length) of its axis, the operator writes nothing, and a wait for its work
 * returns the failure. unsafe has no effect.
 * If selfRef is INT32 or INT64, an entry may be either a placeholder or an empty index. The last
 * entry then counts as an index and the others as placeholders, unless the shapes rule that out.
 * selfRef and values have one floating-point, integer, BOOL or complex dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnIndexPutImplGetWorkspaceSize(
    aclTensor* selfRef, const aclTensorList* indices, const aclTensor* values, bool accumulate,
    bool unsafe, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnIndexPutImpl(void* workspace, uint64_t workspaceSize,
                                                  aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_INDEX_PUT_IMPL_H_ */
