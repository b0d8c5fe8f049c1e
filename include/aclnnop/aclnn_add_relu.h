#ifndef FOOTHILL_ACLNNOP_ACLNN_ADD_RELU_H_
#define FOOTHILL_ACLNNOP_ACLNN_ADD_RELU_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = self + alpha * other, or 0 where that is not positive. NaN stays NaN. The inputs broadcast
 * to the shape of out.
 * Any mix of FLOAT, FLOAT16, BFLOAT16, DOUBLE and the integers, promoted as in PyTorch. If the
 * result is an integer, alpha must have an integer value.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAddReluGetWorkspaceSize(const aclTensor* self,
                                                             const aclTensor* other,
                                                             const aclScalar* alpha, aclTensor* out,
                                                             uint64_t* workspaceSize,
                                                             aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAddRelu(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

/*
 * As above, in place. other broadcasts to the shape of selfRef.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceAddReluGetWorkspaceSize(aclTensor* selfRef,
                                                                    const aclTensor* other,
                                                                    const aclScalar* alpha,
                                                                    uint64_t* workspaceSize,
                                                                    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceAddRelu(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ADD_RELU_H_ */
