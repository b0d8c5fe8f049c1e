#ifndef FOOTHILL_ACLNNOP_ACLNN_ARGMAX_H_
#define FOOTHILL_ACLNNOP_ACLNN_ARGMAX_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the position of the first NaN along axis dim, or of the first maximum if there is no NaN.
 * dim counts from the end if negative, and the axis may not be empty. The axis stays in out with
 * length 1 if keepDim is true.
 * self has a floating-point or integer dtype, and out is INT32 or INT64.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnArgMaxGetWorkspaceSize(const aclTensor* self, int64_t dim,
                                                            bool keepDim, aclTensor* out,
                                                            uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnArgMax(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ARGMAX_H_ */
