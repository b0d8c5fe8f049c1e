#ifndef FOOTHILL_ACLNNOP_ACLNN_HARDTANH_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_HARDTANH_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * gradInput = gradOutput where minVal < self < maxVal, and 0 elsewhere, which includes a self of
 * NaN. gradInput has the shape that gradOutput and self broadcast to.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnHardtanhBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclScalar* minVal,
    const aclScalar* maxVal, aclTensor* gradInput, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnHardtanhBackward(void* workspace, uint64_t workspaceSize,
                                                      aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_HARDTANH_BACKWARD_H_ */
