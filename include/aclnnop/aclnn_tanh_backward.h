#ifndef FOOTHILL_ACLNNOP_ACLNN_TANH_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_TANH_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * gradInput = gradOutput * (1 - output^2), where output is the result of aclnnTanh. gradInput has
 * the shape that gradOutput and output broadcast to.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE. They may also be COMPLEX64 or COMPLEX128,
 * and the derivative is then conjugated.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnTanhBackwardGetWorkspaceSize(const aclTensor* gradOutput,
                                                                  const aclTensor* output,
                                                                  aclTensor* gradInput,
                                                                  uint64_t* workspaceSize,
                                                                  aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnTanhBackward(void* workspace, uint64_t workspaceSize,
                                                  aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_TANH_BACKWARD_H_ */
