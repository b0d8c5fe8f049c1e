#ifndef FOOTHILL_ACLNNOP_ACLNN_GCD_H_
#define FOOTHILL_ACLNNOP_ACLNN_GCD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = the greatest common divisor of self and other, or 0 if both are 0. The inputs broadcast to
 * the shape of out.
 * The inputs are BOOL or integers, promoted as in PyTorch. The result may not be BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnGcdGetWorkspaceSize(const aclTensor* self,
                                                         const aclTensor* other, aclTensor* out,
                                                         uint64_t* workspaceSize,
                                                         aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnGcd(void* workspace, uint64_t workspaceSize,
                                         aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_GCD_H_ */
