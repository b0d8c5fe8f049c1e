#ifndef FOOTHILL_ACLNNOP_ACLNN_PROD_H_
#define FOOTHILL_ACLNNOP_ACLNN_PROD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Converts self to dtype, which must be the dtype of out, and multiplies all its elements. No
 * elements give 1, and integer products wrap around. out has shape () or (1).
 * Each tensor has a floating-point, complex or integer dtype, or is BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnProdGetWorkspaceSize(const aclTensor* self, aclDataType dtype,
                                                          aclTensor* out, uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnProd(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

/*
 * As aclnnProd, but for each slice along axis dim.
 * dim counts from the end if negative. The axis stays with length 1 if keepDim is true, and is
 * dropped otherwise. A result of rank 0 may also have shape (1).
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnProdDimGetWorkspaceSize(const aclTensor* self, int64_t dim,
                                                             bool keepDim, aclDataType dtype,
                                                             aclTensor* out,
                                                             uint64_t* workspaceSize,
                                                             aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnProdDim(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_PROD_H_ */
