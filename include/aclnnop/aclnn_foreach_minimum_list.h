#ifndef FOOTHILL_ACLNNOP_ACLNN_FOREACH_MINIMUM_LIST_H_
#define FOOTHILL_ACLNNOP_ACLNN_FOREACH_MINIMUM_LIST_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i] = the lesser of x1[i] and x2[i], or NaN if either is.
 * The lists have one length, which is not 0. To work in place, give out the tensors of x1. No two
 * entries of out may share memory.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL or an integer dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachMinimumListGetWorkspaceSize(const aclTensorList* x1,
                                                                        const aclTensorList* x2,
                                                                        aclTensorList* out,
                                                                        uint64_t* workspaceSize,
                                                                        aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachMinimumList(void* workspace, uint64_t workspaceSize,
                                                        aclOpExecutor* executor,
                                                        aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FOREACH_MINIMUM_LIST_H_ */
