#ifndef FOOTHILL_ACLNNOP_ACLNN_FOREACH_ERF_H_
#define FOOTHILL_ACLNNOP_ACLNN_FOREACH_ERF_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i] = the result of aclnnErf for x[i].
 * The lists have one length, which is not 0. To work in place, give out the tensors of x. No two
 * entries of out may share memory.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, and an input may also be an integer dtype or
 * BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachErfGetWorkspaceSize(const aclTensorList* x,
                                                                aclTensorList* out,
                                                                uint64_t* workspaceSize,
                                                                aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachErf(void* workspace, uint64_t workspaceSize,
                                                aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FOREACH_ERF_H_ */
