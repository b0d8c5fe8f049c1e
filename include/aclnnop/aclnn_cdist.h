#ifndef FOOTHILL_ACLNNOP_ACLNN_CDIST_H_
#define FOOTHILL_ACLNNOP_ACLNN_CDIST_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[..., i, j] is the p-norm of x1[..., i, :] - x2[..., j, :]. x1 has shape (..., N, D) and x2
 * (..., M, D), where the leading axes broadcast. p is 0 or more, and may be infinite. mode is 0, 1
 * or 2 and changes nothing, since the differences are always formed.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnCdistGetWorkspaceSize(const aclTensor* x1, const aclTensor* x2,
                                                           float p, int64_t mode, aclTensor* out,
                                                           uint64_t* workspaceSize,
                                                           aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnCdist(void* workspace, uint64_t workspaceSize,
                                           aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CDIST_H_ */
