#ifndef FOOTHILL_ACLNNOP_ACLNN_INDEX_FILL_H_
#define FOOTHILL_ACLNNOP_ACLNN_INDEX_FILL_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Fills the slices of selfRef along dim that index lists. index is INT32 or INT64, of rank 0 or 1.
 * An index may repeat, and a negative one counts from the end. If an index is outside [-length,
 * length) of dim, the operator writes nothing, and a wait for its work returns the failure.
 * selfRef is floating-point, integer, BOOL or complex. value is converted as by
 * aclnnInplaceFillScalar.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceIndexFillGetWorkspaceSize(
    aclTensor* selfRef, int64_t dim, const aclTensor* index, const aclScalar* value,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceIndexFill(void* workspace, uint64_t workspaceSize,
                                                      aclOpExecutor* executor, aclrtStream stream);

/* As aclnnInplaceIndexFill, on a copy of self in out. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnIndexFillGetWorkspaceSize(
    const aclTensor* self, int64_t dim, const aclTensor* index, const aclScalar* value,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnIndexFill(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_INDEX_FILL_H_ */
