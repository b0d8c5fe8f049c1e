#ifndef FOOTHILL_ACLNNOP_ACLNN_MASKED_SCATTER_H_
#define FOOTHILL_ACLNNOP_ACLNN_MASKED_SCATTER_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Moves the first elements of source to the places of selfRef where mask is true, both in row-major
 * order. mask is BOOL, and broadcasts to the shape of selfRef. source has any shape. If it has too
 * few elements, the operator writes nothing, and a wait for its work returns the failure.
 * selfRef and source have one floating-point, integer, BOOL or complex dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceMaskedScatterGetWorkspaceSize(aclTensor* selfRef,
                                                                          const aclTensor* mask,
                                                                          const aclTensor* source,
                                                                          uint64_t* workspaceSize,
                                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceMaskedScatter(void* workspace, uint64_t workspaceSize,
                                                          aclOpExecutor* executor,
                                                          aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MASKED_SCATTER_H_ */
