#ifndef FOOTHILL_ACLNNOP_ACLNN_FUSED_SGD_H_
#define FOOTHILL_ACLNNOP_ACLNN_FUSED_SGD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Takes one step of PyTorch's SGD for each entry of the lists, which have one length.
 * If gradScale is given, it has one element, and grads is first divided by it in place. Then g =
 * grads, or -grads if maximize, plus weightDecay * params.
 * Unless momentum is 0, the buffer becomes g if isFirstStep, and otherwise momentum * buffer + (1 -
 * dampening) * g. g then becomes the buffer, or with nesterov g + momentum * buffer.
 * Last, params = params - lr * g.
 * The tensors of an entry have one shape. momentumBuffers may be null if momentum is 0.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnFusedSgdGetWorkspaceSize(
    aclTensorList* params, aclTensorList* grads, aclTensorList* momentumBuffers,
    const aclTensor* gradScale, float weightDecay, float momentum, float lr, float dampening,
    bool nesterov, bool maximize, bool isFirstStep, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnFusedSgd(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FUSED_SGD_H_ */
