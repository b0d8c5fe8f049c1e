#ifndef FOOTHILL_ACLNNOP_ACLNN_X_LOG_Y_TENSOR_H_
#define FOOTHILL_ACLNNOP_ACLNN_X_LOG_Y_TENSOR_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = self * ln(other), or 0 where self is 0 and other is not NaN. The inputs broadcast to the
 * shape of out.
 * The inputs are FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL or integers; out is one of the first four.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnXLogYTensorGetWorkspaceSize(const aclTensor* self,
                                                                 const aclTensor* other,
                                                                 aclTensor* out,
                                                                 uint64_t* workspaceSize,
                                                                 aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnXLogYTensor(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_X_LOG_Y_TENSOR_H_ */
