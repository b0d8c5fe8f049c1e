#ifndef FOOTHILL_ACLNNOP_ACLNN_LINALG_CHOLESKY_H_
#define FOOTHILL_ACLNNOP_ACLNN_LINALG_CHOLESKY_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Factors each Hermitian matrix of self (..., N, N) as L times the conjugate transpose of L, where
 * L is lower triangular. It reads only the lower triangle, and out is L. If upper is true, it reads
 * only the upper triangle, and out is the conjugate transpose of L. A matrix that is not
 * positive-definite is an error at the next synchronisation.
 * self is FLOAT, FLOAT16, BFLOAT16, DOUBLE, COMPLEX64 or COMPLEX128, and out has the same dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnLinalgCholeskyGetWorkspaceSize(const aclTensor* self,
                                                                    bool upper, aclTensor* out,
                                                                    uint64_t* workspaceSize,
                                                                    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnLinalgCholesky(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_LINALG_CHOLESKY_H_ */
