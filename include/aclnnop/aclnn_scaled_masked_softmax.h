#ifndef FOOTHILL_ACLNNOP_ACLNN_SCALED_MASKED_SOFTMAX_H_
#define FOOTHILL_ACLNNOP_ACLNN_SCALED_MASKED_SOFTMAX_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The softmax of scale * x along the last axis, without the elements at which mask is true. Those
 * give 0, unless the whole row is masked, which gives NaN. mask is BOOL and broadcasts to the shape
 * of x, which out has. fixedTriuMask must be false.
 * x and out are FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnScaledMaskedSoftmaxGetWorkspaceSize(
    const aclTensor* x, const aclTensor* mask, double scale, bool fixedTriuMask, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnScaledMaskedSoftmax(void* workspace, uint64_t workspaceSize,
                                                         aclOpExecutor* executor,
                                                         aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_SCALED_MASKED_SOFTMAX_H_ */
