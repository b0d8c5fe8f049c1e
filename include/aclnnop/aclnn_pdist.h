#ifndef FOOTHILL_ACLNNOP_ACLNN_PDIST_H_
#define FOOTHILL_ACLNNOP_ACLNN_PDIST_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The p-norms of the differences between the rows of self, which has shape (N, D). out has shape (N
 * * (N - 1) / 2), and holds the pairs in the order (0, 1), (0, 2), ..., (1, 2), ... p is 0 or more,
 * and may be infinite.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnPdistGetWorkspaceSize(const aclTensor* self, float p,
                                                           aclTensor* out, uint64_t* workspaceSize,
                                                           aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnPdist(void* workspace, uint64_t workspaceSize,
                                           aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_PDIST_H_ */
