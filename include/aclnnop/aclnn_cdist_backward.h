#ifndef FOOTHILL_ACLNNOP_ACLNN_CDIST_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_CDIST_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradient of aclnnCdist for x1. x1 and gradX1 have shape (..., N, D), x2 has (..., M, D), and
 * grad and cdist, which is the forward pass's result, have (..., N, M). The leading axes are the
 * same in all. Equal coordinates contribute nothing. If p is infinite, every coordinate whose
 * difference has the magnitude of the distance gets the whole gradient.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnCdistBackwardGetWorkspaceSize(
    const aclTensor* grad, const aclTensor* x1, const aclTensor* x2, const aclTensor* cdist,
    float p, aclTensor* gradX1, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnCdistBackward(void* workspace, uint64_t workspaceSize,
                                                   aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CDIST_BACKWARD_H_ */
