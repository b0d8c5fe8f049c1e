#ifndef FOOTHILL_ACLNNOP_ACLNN_LOGADDEXP_H_
#define FOOTHILL_ACLNNOP_ACLNN_LOGADDEXP_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = ln(exp(self) + exp(other)), without overflow on the way. The inputs broadcast to the shape
 * of out.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE. One input may also be BOOL or an integer
 * dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnLogAddExpGetWorkspaceSize(const aclTensor* self,
                                                               const aclTensor* other,
                                                               aclTensor* out,
                                                               uint64_t* workspaceSize,
                                                               aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnLogAddExp(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_LOGADDEXP_H_ */
