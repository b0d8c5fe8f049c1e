#ifndef FOOTHILL_ACLNNOP_ACLNN_ISNEGINF_H_
#define FOOTHILL_ACLNNOP_ACLNN_ISNEGINF_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = 1 where self is negative infinity, and 0 elsewhere. out has the shape of self.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL or an integer dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnIsNegInfGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                                              uint64_t* workspaceSize,
                                                              aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnIsNegInf(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ISNEGINF_H_ */
