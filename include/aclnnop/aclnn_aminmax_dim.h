#ifndef FOOTHILL_ACLNNOP_ACLNN_AMINMAX_DIM_H_
#define FOOTHILL_ACLNNOP_ACLNN_AMINMAX_DIM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the least and the greatest element of self along axis dim, which may not be empty. Both are
 * NaN if one of the elements is.
 * dim counts from the end if negative. The axis stays with length 1 if keepDim is true, and is
 * dropped otherwise. A result of rank 0 may also have shape (1).
 * All tensors have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, an integer dtype or BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAminmaxDimGetWorkspaceSize(const aclTensor* self, int64_t dim,
                                                                bool keepDim, aclTensor* min,
                                                                aclTensor* max,
                                                                uint64_t* workspaceSize,
                                                                aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAminmaxDim(void* workspace, uint64_t workspaceSize,
                                                aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_AMINMAX_DIM_H_ */
