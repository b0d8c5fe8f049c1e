#ifndef FOOTHILL_ACLNNOP_ACLNN_NORM_H_
#define FOOTHILL_ACLNNOP_ACLNN_NORM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = sum(|self|^p)^(1/p) along dims. A p of 0 counts the elements that are not zero. A p of +Inf
 * gives the greatest magnitude, and -Inf the least.
 * dims holds distinct axes, which count from the end if negative. An empty dims means all axes. The
 * reduced axes stay in out with length 1 if keepDim is true, and are dropped otherwise. If the
 * result has rank 0, out may also have shape (1).
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 * self may also be COMPLEX64 or COMPLEX128, and out then may be too.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnNormGetWorkspaceSize(const aclTensor* self, const aclScalar* p,
                                                          const aclIntArray* dims, bool keepDim,
                                                          aclTensor* out, uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnNorm(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_NORM_H_ */
