#ifndef FOOTHILL_ACLNNOP_ACLNN_FOREACH_MAXIMUM_SCALAR_V2_H_
#define FOOTHILL_ACLNNOP_ACLNN_FOREACH_MAXIMUM_SCALAR_V2_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i] = the greater of x[i] and scalar, or NaN if either is.
 * The lists have one length, which is not 0. To work in place, give out the tensors of x. No two
 * entries of out may share memory.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL or an integer dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachMaximumScalarV2GetWorkspaceSize(
    const aclTensorList* x, const aclScalar* scalar, aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachMaximumScalarV2(void* workspace, uint64_t workspaceSize,
                                                            aclOpExecutor* executor,
                                                            aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FOREACH_MAXIMUM_SCALAR_V2_H_ */
