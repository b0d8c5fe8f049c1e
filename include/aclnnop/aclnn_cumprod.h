#ifndef FOOTHILL_ACLNNOP_ACLNN_CUMPROD_H_
#define FOOTHILL_ACLNNOP_ACLNN_CUMPROD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Converts self to dtype, which must be the dtype of out, and gives its running products along axis
 * dim. dim has an integer dtype, and counts from the end if negative. Integer products wrap around.
 * Both tensors have one shape and a floating-point, complex or integer dtype. self may also be
 * BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnCumprodGetWorkspaceSize(const aclTensor* self,
                                                             const aclScalar* dim,
                                                             aclDataType dtype, aclTensor* out,
                                                             uint64_t* workspaceSize,
                                                             aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnCumprod(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CUMPROD_H_ */
