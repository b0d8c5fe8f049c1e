#ifndef FOOTHILL_ACLNNOP_ACLNN_MSE_LOSS_H_
#define FOOTHILL_ACLNNOP_ACLNN_MSE_LOSS_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Computes (self - target)^2, where the two broadcast. With a reduction of 0, out holds each
 * square. With 1 it is their mean, which is NaN if there are none, and with 2 their sum; it then
 * has the shape () or (1).
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMseLossGetWorkspaceSize(const aclTensor* self,
                                                             const aclTensor* target,
                                                             int64_t reduction, aclTensor* out,
                                                             uint64_t* workspaceSize,
                                                             aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMseLoss(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MSE_LOSS_H_ */
