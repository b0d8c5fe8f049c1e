#ifndef FOOTHILL_ACLNNOP_ACLNN_VAR_MEAN_H_
#define FOOTHILL_ACLNNOP_ACLNN_VAR_MEAN_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the variance of self along dim, as aclnnVarCorrection does, and its mean. If self is
 * complex, so is mean.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnVarMeanGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* dim, int64_t correction, bool keepDim, aclTensor* var,
    aclTensor* mean, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnVarMean(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_VAR_MEAN_H_ */
