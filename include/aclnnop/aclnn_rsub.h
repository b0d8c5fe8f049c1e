#ifndef FOOTHILL_ACLNNOP_ACLNN_RSUB_H_
#define FOOTHILL_ACLNNOP_ACLNN_RSUB_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = other - alpha * self. out has the shape of self.
 * Any mix of FLOAT, FLOAT16, BFLOAT16, DOUBLE and the integers, promoted as in PyTorch. If the
 * result is an integer, alpha must have an integer value.
 * Any tensor or scalar may also be COMPLEX64 or COMPLEX128, if the output is.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnRsubsGetWorkspaceSize(const aclTensor* self,
                                                           const aclScalar* other,
                                                           const aclScalar* alpha, aclTensor* out,
                                                           uint64_t* workspaceSize,
                                                           aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnRsubs(void* workspace, uint64_t workspaceSize,
                                           aclOpExecutor* executor, aclrtStream stream);

/*
 * As above, for a tensor other. The inputs broadcast to the shape of out.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnRsubGetWorkspaceSize(const aclTensor* self,
                                                          const aclTensor* other,
                                                          const aclScalar* alpha, aclTensor* out,
                                                          uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnRsub(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_RSUB_H_ */
