#ifndef FOOTHILL_ACLNNOP_ACLNN_GE_TENSOR_H_
#define FOOTHILL_ACLNNOP_ACLNN_GE_TENSOR_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = 1 where self >= other, and 0 elsewhere. The inputs broadcast to the shape of out.
 * Any mix of FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL and the integers, promoted as in PyTorch.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnGeTensorGetWorkspaceSize(const aclTensor* self,
                                                              const aclTensor* other,
                                                              aclTensor* out,
                                                              uint64_t* workspaceSize,
                                                              aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnGeTensor(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

/*
 * As above, in place. other broadcasts to the shape of selfRef.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceGeTensorGetWorkspaceSize(aclTensor* selfRef,
                                                                     const aclTensor* other,
                                                                     uint64_t* workspaceSize,
                                                                     aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceGeTensor(void* workspace, uint64_t workspaceSize,
                                                     aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_GE_TENSOR_H_ */
