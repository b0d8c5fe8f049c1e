#ifndef FOOTHILL_ACLNNOP_ACLNN_STACK_H_
#define FOOTHILL_ACLNNOP_ACLNN_STACK_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Joins one or more tensors of one shape along a new axis, which is axis dim of out. A negative dim
 * counts from the end of out's axes. Each tensor is converted to the dtype of out as by aclnnCat.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE, an integer dtype, BOOL, COMPLEX64 or
 * COMPLEX128.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnStackGetWorkspaceSize(const aclTensorList* tensors,
                                                           int64_t dim, aclTensor* out,
                                                           uint64_t* workspaceSize,
                                                           aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnStack(void* workspace, uint64_t workspaceSize,
                                           aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_STACK_H_ */
