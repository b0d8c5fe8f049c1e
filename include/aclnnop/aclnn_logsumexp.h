#ifndef FOOTHILL_ACLNNOP_ACLNN_LOGSUMEXP_H_
#define FOOTHILL_ACLNNOP_ACLNN_LOGSUMEXP_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = log(sum(exp(self))) along dim, without overflow. No elements give -Inf.
 * dim holds distinct axes, which count from the end if negative. An empty dim means all axes. The
 * reduced axes stay with length 1 if keepDim is true, and are dropped otherwise. A result of rank 0
 * may also have shape (1).
 * out has a floating-point or complex dtype, and is complex if self is. self may also have an
 * integer dtype or be BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnLogSumExpGetWorkspaceSize(const aclTensor* self,
                                                               const aclIntArray* dim, bool keepDim,
                                                               aclTensor* out,
                                                               uint64_t* workspaceSize,
                                                               aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnLogSumExp(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_LOGSUMEXP_H_ */
