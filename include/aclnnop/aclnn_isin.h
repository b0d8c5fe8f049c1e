#ifndef FOOTHILL_ACLNNOP_ACLNN_ISIN_H_
#define FOOTHILL_ACLNNOP_ACLNN_ISIN_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = whether element equals any element of testElements, or the opposite if invert is true. The
 * two are promoted to one dtype first. assumeUnique has no effect.
 * testElements has a floating-point or integer dtype. out is BOOL, and has shape () or (1).
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnIsInScalarTensorGetWorkspaceSize(
    const aclScalar* element, const aclTensor* testElements, bool assumeUnique, bool invert,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnIsInScalarTensor(void* workspace, uint64_t workspaceSize,
                                                      aclOpExecutor* executor, aclrtStream stream);

/*
 * out = whether each of the elements equals testElement, or the opposite if invert is true. The two
 * are promoted to one dtype first. assumeUnique has no effect.
 * elements has a floating-point or integer dtype. out has its shape, and is BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnIsInTensorScalarGetWorkspaceSize(
    const aclTensor* elements, const aclScalar* testElement, bool assumeUnique, bool invert,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnIsInTensorScalar(void* workspace, uint64_t workspaceSize,
                                                      aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ISIN_H_ */
