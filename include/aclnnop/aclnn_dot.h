#ifndef FOOTHILL_ACLNNOP_ACLNN_DOT_H_
#define FOOTHILL_ACLNNOP_ACLNN_DOT_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = the sum of self[i] * other[i], for two vectors of one length. Neither is conjugated. out
 * has rank 0 or shape (1).
 * The dtypes are as in aclnnAddmm.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnDotGetWorkspaceSize(const aclTensor* self,
                                                         const aclTensor* other, aclTensor* out,
                                                         uint64_t* workspaceSize,
                                                         aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnDot(void* workspace, uint64_t workspaceSize,
                                         aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_DOT_H_ */
