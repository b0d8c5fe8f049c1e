#ifndef FOOTHILL_ACLNNOP_ACLNN_ALL_H_
#define FOOTHILL_ACLNNOP_ACLNN_ALL_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives 1 if every element of self along dim is unequal to zero, as NaN is, and 0 otherwise. No
 * elements give 1.
 * dim holds distinct axes, which count from the end if negative. An empty dim means all axes. The
 * reduced axes stay in out with length 1 if keepDim is true, and are dropped otherwise. If the
 * result has rank 0, out may also have shape (1).
 * self has a floating-point, complex or integer dtype, or is BOOL. out is BOOL or UINT8.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAllGetWorkspaceSize(const aclTensor* self,
                                                         const aclIntArray* dim, bool keepDim,
                                                         aclTensor* out, uint64_t* workspaceSize,
                                                         aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAll(void* workspace, uint64_t workspaceSize,
                                         aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ALL_H_ */
