#ifndef FOOTHILL_ACLNNOP_ACLNN_GEGLU_H_
#define FOOTHILL_ACLNNOP_ACLNN_GEGLU_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Splits self into two halves along dim, whose length must be even. outGelu is the GELU of the
 * first half if activateLeft is true, and otherwise of the second. out is that GELU, before it is
 * rounded to the dtype of outGelu, times the other half. Both outputs have the shape of a half.
 * approximate is 0 for the erf form and 1 for the tanh form.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnGeGluV3GetWorkspaceSize(const aclTensor* self, int64_t dim,
                                                             int64_t approximate, bool activateLeft,
                                                             aclTensor* out, aclTensor* outGelu,
                                                             uint64_t* workspaceSize,
                                                             aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnGeGluV3(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_GEGLU_H_ */
