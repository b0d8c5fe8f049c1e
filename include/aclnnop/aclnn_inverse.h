#ifndef FOOTHILL_ACLNNOP_ACLNN_INVERSE_H_
#define FOOTHILL_ACLNNOP_ACLNN_INVERSE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = the inverse of each matrix of self (..., N, N). A singular matrix, which is one with a
 * pivot of exactly 0, is an error at the next synchronisation.
 * self is FLOAT, FLOAT16, BFLOAT16, DOUBLE, COMPLEX64 or COMPLEX128, and out has the same dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInverseGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                                             uint64_t* workspaceSize,
                                                             aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInverse(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_INVERSE_H_ */
