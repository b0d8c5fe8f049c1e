#ifndef FOOTHILL_ACLNNOP_ACLNN_AMIN_H_
#define FOOTHILL_ACLNNOP_ACLNN_AMIN_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the least element of self along dim, or NaN if one of them is NaN. None of the reduced axes
 * may have length 0.
 * dim holds distinct axes, which count from the end if negative. An empty dim means all axes. The
 * reduced axes stay with length 1 if keepDim is true, and are dropped otherwise. A result of rank 0
 * may also have shape (1).
 * Both tensors have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, an integer dtype or BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAminGetWorkspaceSize(const aclTensor* self,
                                                          const aclIntArray* dim, bool keepDim,
                                                          aclTensor* out, uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAmin(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_AMIN_H_ */
