#ifndef FOOTHILL_ACLNNOP_ACLNN_RIGHT_SHIFT_H_
#define FOOTHILL_ACLNNOP_ACLNN_RIGHT_SHIFT_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = self >> other, which repeats the sign of self. A count that is negative, or not below the
 * width of the result, shifts all bits out. The inputs broadcast to the shape of out.
 * The inputs are BOOL or integers, promoted as in PyTorch. The result may not be BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnRightShiftGetWorkspaceSize(const aclTensor* self,
                                                                const aclTensor* other,
                                                                aclTensor* out,
                                                                uint64_t* workspaceSize,
                                                                aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnRightShift(void* workspace, uint64_t workspaceSize,
                                                aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_RIGHT_SHIFT_H_ */
