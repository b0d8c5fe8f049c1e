#ifndef FOOTHILL_ACLNNOP_ACLNN_L1_LOSS_H_
#define FOOTHILL_ACLNNOP_ACLNN_L1_LOSS_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The loss is |self - target|.
 * self and target broadcast. With a reduction of 0, out holds each loss. With 1 it is their mean,
 * which is NaN if there are none, and with 2 their sum; it then has the shape () or (1).
 * target may also hold integers or BOOL. The other tensors are FLOAT, FLOAT16, BFLOAT16 or DOUBLE,
 * in any mix. self and target may also be COMPLEX64 or COMPLEX128. So may out then, and its
 * imaginary parts are 0.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnL1LossGetWorkspaceSize(const aclTensor* self,
                                                            const aclTensor* target,
                                                            int64_t reduction, aclTensor* out,
                                                            uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnL1Loss(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_L1_LOSS_H_ */
