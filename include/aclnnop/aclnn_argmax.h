#ifndef FOOTHILL_ACLNNOP_ACLNN_ARGMAX_H_
#define FOOTHILL_ACLNNOP_ACLNN_ARGMAX_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The position of the first NaN, or else of the first maximum, along axis dim, which counts from
 * the end if negative and may not be empty. It stays in out with length 1 if keepDim. self is of a
 * floating-point or integer type, and out is INT32 or INT64.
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
