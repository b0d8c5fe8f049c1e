#ifndef FOOTHILL_ACLNNOP_ACLNN_ADDR_H_
#define FOOTHILL_ACLNNOP_ACLNN_ADDR_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i][j] = beta * self[i][j] + alpha * vec1[i] * vec2[j], where self broadcasts to out (M, N).
 * If beta is 0, self is not read.
 * The tensors have any floating-point, integer, BOOL or complex dtype, and are promoted as in
 * PyTorch. The scalars must be integers if the result is an integer or BOOL, and may be complex if
 * out is.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAddrGetWorkspaceSize(
    const aclTensor* self, const aclTensor* vec1, const aclTensor* vec2, const aclScalar* beta,
    const aclScalar* alpha, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAddr(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

/* The same, with selfRef (M, N) as both self and out. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceAddrGetWorkspaceSize(
    aclTensor* selfRef, const aclTensor* vec1, const aclTensor* vec2, const aclScalar* beta,
    const aclScalar* alpha, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceAddr(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ADDR_H_ */
