#ifndef FOOTHILL_ACLNNOP_ACLNN_ISFINITE_H_
#define FOOTHILL_ACLNNOP_ACLNN_ISFINITE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = 0 where self is infinite or NaN, and 1 elsewhere. out has the shape of self.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL or an integer.
 * self may also be COMPLEX64 or COMPLEX128, and is then finite if both parts are.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnIsFiniteGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                                              uint64_t* workspaceSize,
                                                              aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnIsFinite(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ISFINITE_H_ */
