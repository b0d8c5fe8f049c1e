#ifndef FOOTHILL_ACLNNOP_ACLNN_SMOOTH_L1_LOSS_H_
#define FOOTHILL_ACLNNOP_ACLNN_SMOOTH_L1_LOSS_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * With d = |self - target|, the loss is d^2 / (2 * beta) if d is less than beta, and otherwise d -
 * beta / 2. beta may not be negative.
 * self and target broadcast. With a reduction of 0, out holds each loss. With 1 it is their mean,
 * which is NaN if there are none, and with 2 their sum; it then has the shape () or (1).
 * target may also hold integers or BOOL. The other tensors are FLOAT, FLOAT16, BFLOAT16 or DOUBLE,
 * in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnSmoothL1LossGetWorkspaceSize(
    const aclTensor* self, const aclTensor* target, int64_t reduction, float beta, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnSmoothL1Loss(void* workspace, uint64_t workspaceSize,
                                                  aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_SMOOTH_L1_LOSS_H_ */
