/*
 * DOUBLE forms of the four operators whose references rule that dtype out. Every tensor is DOUBLE.
 * They serve Foothill's Python module, and are not part of AscendCL.
 */
#ifndef FOOTHILL_FOOTHILL_DOUBLE_OPERATORS_H_
#define FOOTHILL_FOOTHILL_DOUBLE_OPERATORS_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As aclnnLogit, to within 4 ULP. eps is not rounded to FLOAT. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnDoubleLogitGetWorkspaceSize(const aclTensor* input, double eps,
                                                                 aclTensor* out,
                                                                 uint64_t* workspaceSize,
                                                                 aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnDoubleLogit(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

/* As aclnnLogitGrad, to within 3 ULP. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnDoubleLogitGradGetWorkspaceSize(const aclTensor* x,
                                                                     const aclTensor* dy,
                                                                     double eps, aclTensor* dx,
                                                                     uint64_t* workspaceSize,
                                                                     aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnDoubleLogitGrad(void* workspace, uint64_t workspaceSize,
                                                     aclOpExecutor* executor, aclrtStream stream);

/* As aclnnNanMedian. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnDoubleNanMedianGetWorkspaceSize(const aclTensor* self,
                                                                     aclTensor* out,
                                                                     uint64_t* workspaceSize,
                                                                     aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnDoubleNanMedian(void* workspace, uint64_t workspaceSize,
                                                     aclOpExecutor* executor, aclrtStream stream);

/*
 * Fills selfRef with -ln(1 - u) / lambda, where u is what aclnnInplaceUniform draws from [0, 1) for
 * this seed and offset. A u of 0 counts as 2^-54, so that no result is 0 at an ordinary rate.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnDoubleExponentialGetWorkspaceSize(aclTensor* selfRef,
                                                                       double lambda, int64_t seed,
                                                                       int64_t offset,
                                                                       uint64_t* workspaceSize,
                                                                       aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnDoubleExponential(void* workspace, uint64_t workspaceSize,
                                                       aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_FOOTHILL_DOUBLE_OPERATORS_H_ */
