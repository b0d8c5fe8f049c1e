#ifndef FOOTHILL_ACLNNOP_ACLNN_ADD_RMS_NORM_H_
#define FOOTHILL_ACLNNOP_ACLNN_ADD_RMS_NORM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * xOut = x1 + x2, where all three have one shape. yOut and rstdOut are the results of aclnnRmsNorm
 * on xOut. yOut may be the same view as xOut, and then overwrites it.
 * ggml leaves the first stride of rstdOut uninitialised, so rstdOut is written densely when that
 * stride is invalid. This applies if rstdOut is FLOAT and has rank 4, a last axis of length 1 and
 * dense inner axes. The stride is invalid if it is 0, makes elements overlap or leads past the end
 * of the allocation.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus
aclnnAddRmsNormGetWorkspaceSize(const aclTensor* x1, const aclTensor* x2, const aclTensor* gamma,
                                double epsilon, aclTensor* yOut, aclTensor* rstdOut,
                                aclTensor* xOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAddRmsNorm(void* workspace, uint64_t workspaceSize,
                                                aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ADD_RMS_NORM_H_ */
