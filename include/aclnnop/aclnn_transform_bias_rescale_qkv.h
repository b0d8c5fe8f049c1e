#ifndef FOOTHILL_ACLNNOP_ACLNN_TRANSFORM_BIAS_RESCALE_QKV_H_
#define FOOTHILL_ACLNNOP_ACLNN_TRANSFORM_BIAS_RESCALE_QKV_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Adds qkvBias, of shape (3 * numHeads * D), to qkv, of shape (B, T, 3 * numHeads * D), and cuts
 * the last axis of the sum into q, k and v. Each of those has the shape (B, numHeads, T, D), and q
 * is also multiplied by 1 / sqrt(D).
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnTransformBiasRescaleQkvGetWorkspaceSize(
    const aclTensor* qkv, const aclTensor* qkvBias, int64_t numHeads, aclTensor* q, aclTensor* k,
    aclTensor* v, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnTransformBiasRescaleQkv(void* workspace,
                                                             uint64_t workspaceSize,
                                                             aclOpExecutor* executor,
                                                             aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_TRANSFORM_BIAS_RESCALE_QKV_H_ */
