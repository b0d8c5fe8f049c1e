#ifndef FOOTHILL_ACLNNOP_ACLNN_TRUNC_H_
#define FOOTHILL_ACLNNOP_ACLNN_TRUNC_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = self, rounded towards zero. out has the shape of self.
 * self is FLOAT, FLOAT16, BFLOAT16, DOUBLE or an integer.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnTruncGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                                           uint64_t* workspaceSize,
                                                           aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnTrunc(void* workspace, uint64_t workspaceSize,
                                           aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_TRUNC_H_ */
