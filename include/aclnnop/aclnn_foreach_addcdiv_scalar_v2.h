#ifndef FOOTHILL_ACLNNOP_ACLNN_FOREACH_ADDCDIV_SCALAR_V2_H_
#define FOOTHILL_ACLNNOP_ACLNN_FOREACH_ADDCDIV_SCALAR_V2_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i] = x1[i] + scalar * x2[i] / x3[i], as in aclnnAddcdiv.
 * The lists have one length, which is not 0. To work in place, give out the tensors of x1. No two
 * entries of out may share memory.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, and an input may also be an integer dtype or
 * BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachAddcdivScalarV2GetWorkspaceSize(
    const aclTensorList* x1, const aclTensorList* x2, const aclTensorList* x3,
    const aclScalar* scalar, aclTensorList* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachAddcdivScalarV2(void* workspace, uint64_t workspaceSize,
                                                            aclOpExecutor* executor,
                                                            aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FOREACH_ADDCDIV_SCALAR_V2_H_ */
