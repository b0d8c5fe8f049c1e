#ifndef FOOTHILL_ACLNNOP_ACLNN_ARGMIN_H_
#define FOOTHILL_ACLNNOP_ACLNN_ARGMIN_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the position of the first NaN along axis dim, or of the first minimum if there is no NaN.
 * The axis may not be empty.
 * dim counts from the end if negative. The axis stays with length 1 if keepDim is true, and is
 * dropped otherwise. A result of rank 0 may also have shape (1).
 * self has a floating-point or integer dtype, and out is INT32 or INT64.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnArgMinGetWorkspaceSize(const aclTensor* self, int64_t dim,
                                                            bool keepDim, aclTensor* out,
                                                            uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnArgMin(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ARGMIN_H_ */
