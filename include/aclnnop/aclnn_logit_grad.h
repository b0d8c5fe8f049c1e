#ifndef FOOTHILL_ACLNNOP_ACLNN_LOGIT_GRAD_H_
#define FOOTHILL_ACLNNOP_ACLNN_LOGIT_GRAD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * dx = dy / (x (1 - x)), the gradient of aclnnLogit. It is 0 where x is outside [eps, 1 - eps];
 * with a negative eps it is NaN where x is outside [0, 1].
 * All tensors have one shape and one dtype: FLOAT, FLOAT16 or BFLOAT16.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnLogitGradGetWorkspaceSize(const aclTensor* x,
                                                               const aclTensor* dy, double eps,
                                                               aclTensor* dx,
                                                               uint64_t* workspaceSize,
                                                               aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnLogitGrad(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_LOGIT_GRAD_H_ */
