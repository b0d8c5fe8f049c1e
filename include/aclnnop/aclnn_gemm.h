#ifndef FOOTHILL_ACLNNOP_ACLNN_GEMM_H_
#define FOOTHILL_ACLNNOP_ACLNN_GEMM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out (M, N) = alpha * (a (M, K) times b (K, N)) + beta * c, where c broadcasts to out. If transA
 * is not 0, a is (K, M) and is transposed first, and likewise b if transB is not 0.
 * The dtypes, the scalars and cubeMathType are as in aclnnAddmm.
 */
ACL_FUNC_VISIBILITY aclnnStatus
aclnnGemmGetWorkspaceSize(const aclTensor* a, const aclTensor* b, const aclTensor* c, float alpha,
                          float beta, int64_t transA, int64_t transB, aclTensor* out,
                          int8_t cubeMathType, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnGemm(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_GEMM_H_ */
