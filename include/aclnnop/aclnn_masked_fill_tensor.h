#ifndef FOOTHILL_ACLNNOP_ACLNN_MASKED_FILL_TENSOR_H_
#define FOOTHILL_ACLNNOP_ACLNN_MASKED_FILL_TENSOR_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Sets selfRef to the one element of value where mask is true. mask is BOOL, and broadcasts to the
 * shape of selfRef. value is converted as by aclnnCast.
 * selfRef and value are floating-point, integer, BOOL or complex.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceMaskedFillTensorGetWorkspaceSize(
    aclTensor* selfRef, const aclTensor* mask, const aclTensor* value, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceMaskedFillTensor(void* workspace,
                                                             uint64_t workspaceSize,
                                                             aclOpExecutor* executor,
                                                             aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MASKED_FILL_TENSOR_H_ */
