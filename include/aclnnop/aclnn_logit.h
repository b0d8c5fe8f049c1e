#ifndef FOOTHILL_ACLNNOP_ACLNN_LOGIT_H_
#define FOOTHILL_ACLNNOP_ACLNN_LOGIT_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = ln(z / (1 - z)), where z is input clamped to [eps, 1 - eps]. With a negative eps nothing
 * is clamped, and an input outside [0, 1] gives NaN. out is written, although it is const.
 * Both tensors have one shape and one dtype: FLOAT, FLOAT16 or BFLOAT16.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnLogitGetWorkspaceSize(const aclTensor* input, double eps,
                                                           const aclTensor* out,
                                                           uint64_t* workspaceSize,
                                                           aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnLogit(void* workspace, uint64_t workspaceSize,
                                           aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_LOGIT_H_ */
