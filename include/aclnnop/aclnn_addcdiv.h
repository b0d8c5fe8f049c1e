#ifndef FOOTHILL_ACLNNOP_ACLNN_ADDCDIV_H_
#define FOOTHILL_ACLNNOP_ACLNN_ADDCDIV_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = self + value * tensor1 / tensor2. The inputs broadcast to the shape of out.
 * Any mix of FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL and the integers, promoted as in PyTorch. At
 * least one of tensor1 and tensor2 is neither BOOL nor an integer.
 * Any tensor or scalar may also be COMPLEX64 or COMPLEX128, if the output is.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAddcdivGetWorkspaceSize(
    const aclTensor* self, const aclTensor* tensor1, const aclTensor* tensor2,
    const aclScalar* value, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAddcdiv(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

/*
 * As above, in place. Both tensors broadcast to the shape of selfRef.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceAddcdivGetWorkspaceSize(
    aclTensor* selfRef, const aclTensor* tensor1, const aclTensor* tensor2, const aclScalar* value,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceAddcdiv(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ADDCDIV_H_ */
