#ifndef FOOTHILL_ACLNNOP_ACLNN_LAYER_NORM_H_
#define FOOTHILL_ACLNNOP_ACLNN_LAYER_NORM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = (input - mean) * rstd * weight + bias, where rstd = 1 / sqrt(variance + eps). The mean and
 * the biased variance are taken over the last axes of input, whose sizes are normalizedShape.
 * weight and bias have the shape normalizedShape. meanOut and rstdOut have the shape of input, with
 * the normalised axes of length 1, or shape (0) if that has no elements. Any of these four may be
 * null.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnLayerNormGetWorkspaceSize(
    const aclTensor* input, const aclIntArray* normalizedShape, const aclTensor* weight,
    const aclTensor* bias, double eps, aclTensor* out, aclTensor* meanOut, aclTensor* rstdOut,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnLayerNorm(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_LAYER_NORM_H_ */
