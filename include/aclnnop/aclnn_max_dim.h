#ifndef FOOTHILL_ACLNNOP_ACLNN_MAX_DIM_H_
#define FOOTHILL_ACLNNOP_ACLNN_MAX_DIM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the greatest element of each slice of self along axis dim, and the position of its first
 * occurrence. A slice that holds NaN gives its first NaN. The axis may not be empty.
 * dim counts from the end if negative. The axis stays with length 1 if keepDim is true, and is
 * dropped otherwise. A result of rank 0 may also have shape (1).
 * self and values have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, an integer dtype or BOOL.
 * indices is INT32 or INT64.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxDimGetWorkspaceSize(const aclTensor* self, int64_t dim,
                                                            bool keepDim, aclTensor* values,
                                                            aclTensor* indices,
                                                            uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxDim(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MAX_DIM_H_ */
