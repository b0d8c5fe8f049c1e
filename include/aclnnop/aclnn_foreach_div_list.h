#ifndef FOOTHILL_ACLNNOP_ACLNN_FOREACH_DIV_LIST_H_
#define FOOTHILL_ACLNNOP_ACLNN_FOREACH_DIV_LIST_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i] = x1[i] / x2[i], which is a true division, as in aclnnDiv.
 * The lists have one length, which is not 0. To work in place, give out the tensors of x1. No two
 * entries of out may share memory.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, and an input may also be an integer dtype or
 * BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachDivListGetWorkspaceSize(const aclTensorList* x1,
                                                                    const aclTensorList* x2,
                                                                    aclTensorList* out,
                                                                    uint64_t* workspaceSize,
                                                                    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachDivList(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FOREACH_DIV_LIST_H_ */
