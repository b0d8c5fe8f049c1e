#ifndef FOOTHILL_ACLNNOP_ACLNN_FOREACH_POW_SCALAR_LIST_H_
#define FOOTHILL_ACLNNOP_ACLNN_FOREACH_POW_SCALAR_LIST_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i] = x[i] to the power of scalars[i], as in aclnnPowTensorScalar.
 * The lists have one length, which is not 0. To work in place, give out the tensors of x. No two
 * entries of out may share memory.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL or an integer dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachPowScalarListGetWorkspaceSize(
    const aclTensorList* x, const aclScalarList* scalars, aclTensorList* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachPowScalarList(void* workspace, uint64_t workspaceSize,
                                                          aclOpExecutor* executor,
                                                          aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FOREACH_POW_SCALAR_LIST_H_ */
