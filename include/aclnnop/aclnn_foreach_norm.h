#ifndef FOOTHILL_ACLNNOP_ACLNN_FOREACH_NORM_H_
#define FOOTHILL_ACLNNOP_ACLNN_FOREACH_NORM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i] = the p-norm of all elements of x[i], as aclnnLinalgVectorNorm gives it. The lists have
 * one length, which is not 0, and each entry of out has shape () or (1).
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE. The dtype of out[i] is that of x[i] or a wider
 * one.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachNormGetWorkspaceSize(const aclTensorList* x,
                                                                 const aclScalar* p,
                                                                 aclTensorList* out,
                                                                 uint64_t* workspaceSize,
                                                                 aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachNorm(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FOREACH_NORM_H_ */
