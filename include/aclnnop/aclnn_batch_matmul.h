#ifndef FOOTHILL_ACLNNOP_ACLNN_BATCH_MATMUL_H_
#define FOOTHILL_ACLNNOP_ACLNN_BATCH_MATMUL_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out (B, M, N) = self (B, M, K) times mat2 (B, K, N). An input's B may be 1, and is then
 * broadcast. Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE or an integer type, in any mix, but
 * out is an integer only if the inputs are. cubeMathType is 0 to 4, and never lowers the precision.
 * An input may also be COMPLEX64 or COMPLEX128, if out is.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnBatchMatMulGetWorkspaceSize(
    const aclTensor* self, const aclTensor* mat2, aclTensor* out, int8_t cubeMathType,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnBatchMatMul(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_BATCH_MATMUL_H_ */
