#ifndef FOOTHILL_ACLNNOP_ACLNN_SCATTER_REDUCE_H_
#define FOOTHILL_ACLNNOP_ACLNN_SCATTER_REDUCE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * As aclnnScatter, but reduce is 0 to assign, 1 for the sum, 2 for the product, 3 for the maximum,
 * 4 for the minimum and 5 for the mean. Without includeSelf, an element of self that any element of
 * src reaches takes no part in the result. An extreme is NaN if any term is, and a mean of integers
 * is rounded down. Complex numbers have no extremes, and BOOL has no mean.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnScatterReduceGetWorkspaceSize(
    const aclTensor* self, int64_t dim, const aclTensor* index, const aclTensor* src,
    int64_t reduce, bool includeSelf, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnScatterReduce(void* workspace, uint64_t workspaceSize,
                                                   aclOpExecutor* executor, aclrtStream stream);

/* As aclnnScatterReduce, with selfRef as both self and out. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceScatterReduceGetWorkspaceSize(
    aclTensor* selfRef, int64_t dim, const aclTensor* index, const aclTensor* src, int64_t reduce,
    bool includeSelf, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceScatterReduce(void* workspace, uint64_t workspaceSize,
                                                          aclOpExecutor* executor,
                                                          aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_SCATTER_REDUCE_H_ */
