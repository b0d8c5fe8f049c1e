#ifndef FOOTHILL_ACLNNOP_ACLNN_FOREACH_SUB_LIST_V2_H_
#define FOOTHILL_ACLNNOP_ACLNN_FOREACH_SUB_LIST_V2_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i] = x1[i] - alpha * x2[i], with the broadcasting and promotion of aclnnSub.
 * The lists have one length, which is not 0. To work in place, give out the tensors of x1. No two
 * entries of out may share memory.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE or an integer dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachSubListV2GetWorkspaceSize(
    const aclTensorList* x1, const aclTensorList* x2, const aclScalar* alpha, aclTensorList* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachSubListV2(void* workspace, uint64_t workspaceSize,
                                                      aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FOREACH_SUB_LIST_V2_H_ */
