#ifndef FOOTHILL_ACLNNOP_ACLNN_VAR_H_
#define FOOTHILL_ACLNNOP_ACLNN_VAR_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the variance of self along dim: the sum of the squared distances from the mean, divided by
 * max(0, n - correction) for n elements. No elements give NaN.
 * dim holds distinct axes, which count from the end if negative. An empty dim means all axes. The
 * reduced axes stay with length 1 if keepDim is true, and are dropped otherwise. A result of rank 0
 * may also have shape (1).
 * The tensors are FLOAT, FLOAT16, BFLOAT16, DOUBLE, COMPLEX64 or COMPLEX128. The variance of
 * complex numbers is real.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnVarCorrectionGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* dim, int64_t correction, bool keepDim, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnVarCorrection(void* workspace, uint64_t workspaceSize,
                                                   aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_VAR_H_ */
