#ifndef FOOTHILL_ACLNNOP_ACLNN_SOFTSHRINK_H_
#define FOOTHILL_ACLNNOP_ACLNN_SOFTSHRINK_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = self, moved towards 0 by lambd but not past it. lambd is rounded to the dtype of self, and
 * must be finite and not negative. out has the shape of self.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnSoftshrinkGetWorkspaceSize(const aclTensor* self,
                                                                const aclScalar* lambd,
                                                                aclTensor* out,
                                                                uint64_t* workspaceSize,
                                                                aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnSoftshrink(void* workspace, uint64_t workspaceSize,
                                                aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_SOFTSHRINK_H_ */
