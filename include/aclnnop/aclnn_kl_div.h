#ifndef FOOTHILL_ACLNNOP_ACLNN_KL_DIV_H_
#define FOOTHILL_ACLNNOP_ACLNN_KL_DIV_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The loss is target * (ln(target) - self), where 0 * ln(0) is 0. If logTarget is true, it is
 * exp(target) * (target - self).
 * self and target broadcast. With a reduction of 0, out holds each loss. With 1 it is their mean,
 * which is NaN if there are none, and with 2 their sum; it then has the shape () or (1).
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnKlDivGetWorkspaceSize(const aclTensor* self,
                                                           const aclTensor* target,
                                                           int64_t reduction, bool logTarget,
                                                           aclTensor* out, uint64_t* workspaceSize,
                                                           aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnKlDiv(void* workspace, uint64_t workspaceSize,
                                           aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_KL_DIV_H_ */
