#ifndef FOOTHILL_ACLNNOP_ACLNN_ADDCDIV_H_
#define FOOTHILL_ACLNNOP_ACLNN_ADDCDIV_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * selfRef += value * tensor1 / tensor2. Both tensors broadcast to the shape of selfRef.
 * selfRef and at least one of the two are FLOAT, FLOAT16, BFLOAT16 or DOUBLE. The other may also be
 * BOOL or an integer.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceAddcdivGetWorkspaceSize(
    aclTensor* selfRef, const aclTensor* tensor1, const aclTensor* tensor2, const aclScalar* value,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceAddcdiv(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ADDCDIV_H_ */
