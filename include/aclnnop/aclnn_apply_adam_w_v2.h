#ifndef FOOTHILL_ACLNNOP_ACLNN_APPLY_ADAM_W_V2_H_
#define FOOTHILL_ACLNNOP_ACLNN_APPLY_ADAM_W_V2_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Takes one step of PyTorch's AdamW. With g = grad, or -grad if maximize, and t = step + 1:
 * expAvgRef = beta1 * expAvgRef + (1 - beta1) * g.
 * expAvgSqRef = beta2 * expAvgSqRef + (1 - beta2) * g * g.
 * v is expAvgSqRef. With amsgrad, it is maxExpAvgSqRef, which is first raised to expAvgSqRef.
 * varRef = varRef * (1 - lr * weightDecay) - lr * m / (sqrt(v / (1 - beta2^t)) + eps), where m is
 * expAvgRef / (1 - beta1^t).
 * step has one element, and is not written. The other tensors have one shape, and maxExpAvgSqRef
 * may be null unless amsgrad is true.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, and step may also be an integer dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnApplyAdamWV2GetWorkspaceSize(
    aclTensor* varRef, aclTensor* expAvgRef, aclTensor* expAvgSqRef, aclTensor* maxExpAvgSqRef,
    const aclTensor* grad, const aclTensor* step, float lr, float beta1, float beta2,
    float weightDecay, float eps, bool amsgrad, bool maximize, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnApplyAdamWV2(void* workspace, uint64_t workspaceSize,
                                                  aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_APPLY_ADAM_W_V2_H_ */
