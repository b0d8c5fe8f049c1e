#ifndef FOOTHILL_ACLNNOP_ACLNN_INDEX_ADD_H_
#define FOOTHILL_ACLNNOP_ACLNN_INDEX_ADD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Copies self to out, and then adds alpha times slice i of source along dim to slice index[i] of
 * out, in the order of i. index is INT32 or INT64, of rank 0 or 1. If an index is outside [0,
 * length of dim), a wait for the operator's work returns the failure.
 * self, source and out have one floating-point, integer, BOOL or complex dtype. alpha lies in its
 * range, and loses its fraction if that is an integer dtype. out has the shape of self, and may be
 * self.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnIndexAddGetWorkspaceSize(
    const aclTensor* self, int64_t dim, const aclTensor* index, const aclTensor* source,
    const aclScalar* alpha, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnIndexAdd(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_INDEX_ADD_H_ */
