#ifndef FOOTHILL_ACLNNOP_ACLNN_ADDBMM_H_
#define FOOTHILL_ACLNNOP_ACLNN_ADDBMM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out (M, N) = beta * self + alpha * (the sum over i of batch1[i] times batch2[i]). batch1 is (B,
 * M, K), batch2 is (B, K, N), and self broadcasts to out.
 * The dtypes, the scalars and cubeMathType are as in aclnnAddmm.
 */
ACL_FUNC_VISIBILITY aclnnStatus
aclnnAddbmmGetWorkspaceSize(const aclTensor* self, const aclTensor* batch1, const aclTensor* batch2,
                            const aclScalar* beta, const aclScalar* alpha, aclTensor* out,
                            int8_t cubeMathType, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAddbmm(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ADDBMM_H_ */
