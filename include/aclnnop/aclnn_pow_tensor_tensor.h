#ifndef FOOTHILL_ACLNNOP_ACLNN_POW_TENSOR_TENSOR_H_
#define FOOTHILL_ACLNNOP_ACLNN_POW_TENSOR_TENSOR_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * selfRef = selfRef to the power of exponent. exponent broadcasts to the shape of selfRef.
 * Any mix of FLOAT, FLOAT16, BFLOAT16, DOUBLE and the integers, promoted as in PyTorch. exponent
 * may also be BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus
aclnnInplacePowTensorTensorGetWorkspaceSize(aclTensor* selfRef, const aclTensor* exponent,
                                            uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplacePowTensorTensor(void* workspace, uint64_t workspaceSize,
                                                            aclOpExecutor* executor,
                                                            aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_POW_TENSOR_TENSOR_H_ */
