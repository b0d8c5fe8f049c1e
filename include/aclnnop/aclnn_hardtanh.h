#ifndef FOOTHILL_ACLNNOP_ACLNN_HARDTANH_H_
#define FOOTHILL_ACLNNOP_ACLNN_HARDTANH_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = self, clamped to [minVal, maxVal]. maxVal wins where the bounds cross. Unlike those of
 * aclnnClamp, the bounds are converted to the dtype of self, and must fit an integer one. out has
 * the shape of self.
 * self is FLOAT, FLOAT16, BFLOAT16, DOUBLE or an integer.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnHardtanhGetWorkspaceSize(
    const aclTensor* self, const aclScalar* minVal, const aclScalar* maxVal, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnHardtanh(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

/*
 * The same in place.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceHardtanhGetWorkspaceSize(aclTensor* selfRef,
                                                                     const aclScalar* minVal,
                                                                     const aclScalar* maxVal,
                                                                     uint64_t* workspaceSize,
                                                                     aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceHardtanh(void* workspace, uint64_t workspaceSize,
                                                     aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_HARDTANH_H_ */
