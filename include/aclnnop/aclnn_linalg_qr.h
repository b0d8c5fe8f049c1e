#ifndef FOOTHILL_ACLNNOP_ACLNN_LINALG_QR_H_
#define FOOTHILL_ACLNNOP_ACLNN_LINALG_QR_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Factors each matrix of self (..., M, N) as q times r, where q has orthonormal columns and r is
 * upper triangular. With K = min(M, N), mode 0 gives q (..., M, K) and r (..., K, N), and mode 1
 * gives q (..., M, M) and r (..., M, N). Mode 2 gives only r (..., K, N), and q may be null or have
 * any shape.
 * self is FLOAT, FLOAT16, BFLOAT16, DOUBLE, COMPLEX64 or COMPLEX128, and the outputs have the same
 * dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnLinalgQrGetWorkspaceSize(const aclTensor* self, int64_t mode,
                                                              aclTensor* q, aclTensor* r,
                                                              uint64_t* workspaceSize,
                                                              aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnLinalgQr(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_LINALG_QR_H_ */
