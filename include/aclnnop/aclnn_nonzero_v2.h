#ifndef FOOTHILL_ACLNNOP_ACLNN_NONZERO_V2_H_
#define FOOTHILL_ACLNNOP_ACLNN_NONZERO_V2_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * As aclnnNonzero, but transposed: out has a row for each axis of self, and at least as many
 * columns as self has elements. It is contiguous, both as it is given and in its final shape (rank,
 * count).
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnNonzeroV2GetWorkspaceSize(const aclTensor* self,
                                                               aclTensor* out,
                                                               uint64_t* workspaceSize,
                                                               aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnNonzeroV2(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_NONZERO_V2_H_ */
