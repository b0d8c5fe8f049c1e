#ifndef FOOTHILL_ACLNNOP_ACLNN_SCATTER_H_
#define FOOTHILL_ACLNNOP_ACLNN_SCATTER_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Copies self to out, and then sends to out each element of src that has an index. For dim 1,
 * src[i][j][k] goes to out[i][index[i][j][k]][k]. reduce is 0 to assign, 1 to add and 2 to
 * multiply. Elements reach one place in the order of their positions, so the last assignment
 * counts. If an index is outside [0, length of dim), a wait for the operator's work returns the
 * failure.
 * index is INT32 or INT64. It has the rank of self and src, and is no longer than src along any
 * axis, or than self along any but dim. An empty index may have any shape and any dtype that is not
 * complex.
 * self, src and out have one floating-point, integer, BOOL or complex dtype. out has the shape of
 * self.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnScatterGetWorkspaceSize(
    const aclTensor* self, int64_t dim, const aclTensor* index, const aclTensor* src,
    int64_t reduce, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnScatter(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

/* As aclnnScatter, with selfRef as both self and out. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceScatterGetWorkspaceSize(
    aclTensor* selfRef, int64_t dim, const aclTensor* index, const aclTensor* src, int64_t reduce,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceScatter(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);

/*
 * As aclnnScatter, for a src in which every element is value. value is converted as by
 * aclnnInplaceFillScalar.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnScatterValueGetWorkspaceSize(
    const aclTensor* self, int64_t dim, const aclTensor* index, const aclScalar* value,
    int64_t reduce, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnScatterValue(void* workspace, uint64_t workspaceSize,
                                                  aclOpExecutor* executor, aclrtStream stream);

/* As aclnnScatterValue, with selfRef as both self and out. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceScatterValueGetWorkspaceSize(
    aclTensor* selfRef, int64_t dim, const aclTensor* index, const aclScalar* value, int64_t reduce,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceScatterValue(void* workspace, uint64_t workspaceSize,
                                                         aclOpExecutor* executor,
                                                         aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_SCATTER_H_ */
