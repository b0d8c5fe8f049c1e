#ifndef FOOTHILL_ACLNNOP_ACLNN_MASKED_SCALE_H_
#define FOOTHILL_ACLNNOP_ACLNN_MASKED_SCALE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = self * mask * scale, as in the gradient of dropout. The inputs broadcast to the shape of
 * out.
 * self and out are FLOAT, FLOAT16, BFLOAT16 or DOUBLE. mask may also be BOOL or an integer dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaskedScaleGetWorkspaceSize(const aclTensor* self,
                                                                 const aclTensor* mask,
                                                                 double scale, aclTensor* out,
                                                                 uint64_t* workspaceSize,
                                                                 aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaskedScale(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MASKED_SCALE_H_ */
