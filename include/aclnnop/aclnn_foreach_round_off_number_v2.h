#ifndef FOOTHILL_ACLNNOP_ACLNN_FOREACH_ROUND_OFF_NUMBER_V2_H_
#define FOOTHILL_ACLNNOP_ACLNN_FOREACH_ROUND_OFF_NUMBER_V2_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i] = x[i], rounded as the integer roundMode says: 1 to nearest with ties to even, 2 down, 3
 * up and 5 towards zero. 7 gives the fraction that 5 drops, and takes no integers.
 * The lists have one length, which is not 0. To work in place, give out the tensors of x. No two
 * entries of out may share memory.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE or an integer dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachRoundOffNumberV2GetWorkspaceSize(
    const aclTensorList* x, const aclScalar* roundMode, aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachRoundOffNumberV2(void* workspace,
                                                             uint64_t workspaceSize,
                                                             aclOpExecutor* executor,
                                                             aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FOREACH_ROUND_OFF_NUMBER_V2_H_ */
