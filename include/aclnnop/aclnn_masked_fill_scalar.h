#ifndef FOOTHILL_ACLNNOP_ACLNN_MASKED_FILL_SCALAR_H_
#define FOOTHILL_ACLNNOP_ACLNN_MASKED_FILL_SCALAR_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Sets selfRef to value where mask is true. mask is BOOL, and broadcasts to the shape of selfRef.
 * value is converted as by aclnnInplaceFillScalar.
 * selfRef is FLOAT, FLOAT16, BFLOAT16, DOUBLE, COMPLEX64, COMPLEX128, BOOL or an integer.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceMaskedFillScalarGetWorkspaceSize(
    aclTensor* selfRef, const aclTensor* mask, const aclScalar* value, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceMaskedFillScalar(void* workspace,
                                                             uint64_t workspaceSize,
                                                             aclOpExecutor* executor,
                                                             aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MASKED_FILL_SCALAR_H_ */
