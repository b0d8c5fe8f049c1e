#ifndef FOOTHILL_ACLNNOP_ACLNN_SVD_H_
#define FOOTHILL_ACLNNOP_ACLNN_SVD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Factors each matrix of self (..., M, N) as u times diag(s) times the conjugate transpose of v.
 * With K = min(M, N), s (..., K) holds the singular values in descending order, u is (..., M, K)
 * and v is (..., N, K). If fullMatrices is true, u is (..., M, M) and v is (..., N, N). If
 * computeUv is false, u and v are not written, and may be null or have any shape. An infinity or
 * NaN is an error at the next synchronisation.
 * self is FLOAT, FLOAT16, BFLOAT16, DOUBLE, COMPLEX64 or COMPLEX128, and u and v have the same
 * dtype. s has the dtype of its parts.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnSvdGetWorkspaceSize(const aclTensor* self, bool fullMatrices,
                                                         bool computeUv, aclTensor* s, aclTensor* u,
                                                         aclTensor* v, uint64_t* workspaceSize,
                                                         aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnSvd(void* workspace, uint64_t workspaceSize,
                                         aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_SVD_H_ */
