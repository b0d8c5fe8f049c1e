#ifndef FOOTHILL_ACLNNOP_ACLNN_FOREACH_ADDCMUL_SCALAR_LIST_H_
#define FOOTHILL_ACLNNOP_ACLNN_FOREACH_ADDCMUL_SCALAR_LIST_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i] = x1[i] + scalars[i] * x2[i] * x3[i], as in aclnnAddcmul. scalars is a 1-D tensor with an
 * element for each entry. It may also be BOOL.
 * The lists have one length, which is not 0. To work in place, give out the tensors of x1. No two
 * entries of out may share memory.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE or an integer dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachAddcmulScalarListGetWorkspaceSize(
    const aclTensorList* x1, const aclTensorList* x2, const aclTensorList* x3,
    const aclTensor* scalars, aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachAddcmulScalarList(void* workspace,
                                                              uint64_t workspaceSize,
                                                              aclOpExecutor* executor,
                                                              aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FOREACH_ADDCMUL_SCALAR_LIST_H_ */
