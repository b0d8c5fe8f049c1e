#ifndef FOOTHILL_ACLNNOP_ACLNN_L1_LOSS_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_L1_LOSS_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradient of aclnnL1Loss for self: gradOutput * sign(self - target), where the sign of NaN is
 * 0.
 * self and target broadcast, and gradOutput broadcasts to that shape. A reduction of 1 divides the
 * result by the number of losses, and 0 and 2 do not. gradInput has that shape too, or else the
 * shape of self, and is then summed over the axes along which self was broadcast.
 * target may also hold integers or BOOL. The other tensors are FLOAT, FLOAT16, BFLOAT16 or DOUBLE,
 * in any mix. self and target may also be COMPLEX64 or COMPLEX128. gradInput is then complex and
 * has the broadcast shape, and only the real part of a complex gradOutput counts.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnL1LossBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclTensor* target, int64_t reduction,
    aclTensor* gradInput, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnL1LossBackward(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_L1_LOSS_BACKWARD_H_ */
