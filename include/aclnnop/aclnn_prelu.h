#ifndef FOOTHILL_ACLNNOP_ACLNN_PRELU_H_
#define FOOTHILL_ACLNNOP_ACLNN_PRELU_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = self where it is positive, and weight * self elsewhere. out has the shape of self.
 * A weight of rank 0 or 1 has one element, or one for each channel, which is axis 1 of self. A
 * weight of a higher rank broadcasts to self.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnPreluGetWorkspaceSize(const aclTensor* self,
                                                           const aclTensor* weight, aclTensor* out,
                                                           uint64_t* workspaceSize,
                                                           aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnPrelu(void* workspace, uint64_t workspaceSize,
                                           aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_PRELU_H_ */
