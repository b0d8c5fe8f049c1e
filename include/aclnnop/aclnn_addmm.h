#ifndef FOOTHILL_ACLNNOP_ACLNN_ADDMM_H_
#define FOOTHILL_ACLNNOP_ACLNN_ADDMM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out (M, N) = beta * self + alpha * (mat1 (M, K) times mat2 (K, N)), where self broadcasts to out.
 * If beta is 0, self is not read, and if alpha is 0, the matrices are not.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE or an integer type, in any mix, but out is an
 * integer only if the inputs are. With integer inputs, beta and alpha are truncated to integers.
 * cubeMathType is 0 to 4, and never lowers the precision.
 * An input or a scalar may also be COMPLEX64 or COMPLEX128, if out is.
 */
ACL_FUNC_VISIBILITY aclnnStatus
aclnnAddmmGetWorkspaceSize(const aclTensor* self, const aclTensor* mat1, const aclTensor* mat2,
                           const aclScalar* beta, const aclScalar* alpha, aclTensor* out,
                           int8_t cubeMathType, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAddmm(void* workspace, uint64_t workspaceSize,
                                           aclOpExecutor* executor, aclrtStream stream);

/* The same, with selfRef (M, N) as both self and out. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceAddmmGetWorkspaceSize(
    aclTensor* selfRef, const aclTensor* mat1, const aclTensor* mat2, const aclScalar* beta,
    const aclScalar* alpha, int8_t cubeMathType, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceAddmm(void* workspace, uint64_t workspaceSize,
                                                  aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ADDMM_H_ */
