#ifndef FOOTHILL_ACLNNOP_ACLNN_SLOGDET_H_
#define FOOTHILL_ACLNNOP_ACLNN_SLOGDET_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The determinant of each matrix of self (..., N, N) is sign * exp(logAbsDet). Both have the shape
 * (...). sign has the magnitude 1, but a singular matrix gives 0 and -infinity.
 * self is FLOAT, FLOAT16, BFLOAT16, DOUBLE, COMPLEX64 or COMPLEX128, and sign has the same dtype.
 * logAbsDet has that dtype too, or the dtype of its parts.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnSlogdetGetWorkspaceSize(const aclTensor* self, aclTensor* sign,
                                                             aclTensor* logAbsDet,
                                                             uint64_t* workspaceSize,
                                                             aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnSlogdet(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_SLOGDET_H_ */
