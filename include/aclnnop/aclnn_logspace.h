#ifndef FOOTHILL_ACLNNOP_ACLNN_LOGSPACE_H_
#define FOOTHILL_ACLNNOP_ACLNN_LOGSPACE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Sets out to base raised to steps evenly spaced exponents from start to end, which are computed in
 * double. out is as for aclnnLinspace. start and end lie in the range of its dtype, and are first
 * converted to it unless steps is 1. The powers are converted as by aclnnCast.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnLogSpaceGetWorkspaceSize(const aclScalar* start,
                                                              const aclScalar* end, int64_t steps,
                                                              double base, aclTensor* out,
                                                              uint64_t* workspaceSize,
                                                              aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnLogSpace(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_LOGSPACE_H_ */
