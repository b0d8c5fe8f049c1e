#ifndef FOOTHILL_ACLNNOP_ACLNN_CHANNEL_SHUFFLE_H_
#define FOOTHILL_ACLNNOP_ACLNN_CHANNEL_SHUFFLE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Cuts axis 1 of self into groups of equal length, and interleaves them: channel i of group g
 * becomes channel i * groups + g. self has rank 3 or more, and groups is at least 1.
 * self and out have one shape and one floating-point, integer, BOOL or complex dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnChannelShuffleGetWorkspaceSize(const aclTensor* self,
                                                                    int64_t groups, aclTensor* out,
                                                                    uint64_t* workspaceSize,
                                                                    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnChannelShuffle(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CHANNEL_SHUFFLE_H_ */
