#ifndef FOOTHILL_ACLNNOP_ACLNN_GROUP_NORM_H_
#define FOOTHILL_ACLNNOP_ACLNN_GROUP_NORM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = (self - mean) * rstd * gamma + beta, where rstd = 1 / sqrt(variance + eps). self has shape
 * (N, C, ...), with HxW elements in each channel. Its channels form `group` equal groups, and the
 * mean and the biased variance are taken over each group.
 * gamma and beta have shape (C). meanOut and rstdOut have shape (N, group) and need no alignment.
 * Any of these four may be null.
 * The outputs may not overlap, with one exception for ggml. rstdOut may have the layout of meanOut
 * and start N * group bytes after it, and it then overwrites part of meanOut.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 * self and out may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnGroupNormGetWorkspaceSize(
    const aclTensor* self, const aclTensor* gamma, const aclTensor* beta, int64_t N, int64_t C,
    int64_t HxW, int64_t group, double eps, aclTensor* out, aclTensor* meanOut, aclTensor* rstdOut,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnGroupNorm(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_GROUP_NORM_H_ */
