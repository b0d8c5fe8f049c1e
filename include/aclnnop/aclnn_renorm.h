#ifndef FOOTHILL_ACLNNOP_ACLNN_RENORM_H_
#define FOOTHILL_ACLNNOP_ACLNN_RENORM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Multiplies each slice of self at one index of the axis dim by maxNorm / (norm + 1e-7), if its
 * p-norm is greater than maxNorm. self has rank 2 or more, p is positive and maxNorm is not
 * negative.
 * out has the shape and dtype of self: FLOAT, FLOAT16, BFLOAT16, DOUBLE, COMPLEX64 or COMPLEX128.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnRenormGetWorkspaceSize(const aclTensor* self,
                                                            const aclScalar* p, int64_t dim,
                                                            const aclScalar* maxNorm,
                                                            aclTensor* out, uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnRenorm(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

/* The same, with selfRef as both self and out. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceRenormGetWorkspaceSize(aclTensor* selfRef,
                                                                   const aclScalar* p, int64_t dim,
                                                                   const aclScalar* maxNorm,
                                                                   uint64_t* workspaceSize,
                                                                   aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceRenorm(void* workspace, uint64_t workspaceSize,
                                                   aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_RENORM_H_ */
