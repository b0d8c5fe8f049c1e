#ifndef FOOTHILL_ACLNNOP_ACLNN_LINALG_VECTOR_NORM_H_
#define FOOTHILL_ACLNNOP_ACLNN_LINALG_VECTOR_NORM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = sum(|self|^ord)^(1/ord) along dim. An ord of 0 counts the elements that are not zero. An
 * ord of +Inf gives the greatest magnitude, and -Inf the least. If ord is negative or infinite, no
 * reduced axis may have length 0.
 * dim holds distinct axes, which count from the end if negative. An empty dim means all axes. The
 * reduced axes stay in out with length 1 if keepDim is true, and are dropped otherwise. If the
 * result has rank 0, out may also have shape (1).
 * self is FLOAT, FLOAT16, BFLOAT16 or DOUBLE. dtype is the dtype of out, and is that of self or a
 * wider one.
 * self may also be COMPLEX64 or COMPLEX128, and then counts as the dtype of its parts. out then
 * may be complex too.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnLinalgVectorNormGetWorkspaceSize(
    const aclTensor* self, const aclScalar* ord, const aclIntArray* dim, bool keepDim,
    aclDataType dtype, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnLinalgVectorNorm(void* workspace, uint64_t workspaceSize,
                                                      aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_LINALG_VECTOR_NORM_H_ */
