#ifndef FOOTHILL_ACLNNOP_ACLNN_ISCLOSE_H_
#define FOOTHILL_ACLNNOP_ACLNN_ISCLOSE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = 1 where self equals other, or where |self - other| is finite and at most atol + rtol *
 * |other|, and 0 elsewhere. With equalNan, two NaNs count as equal. Neither tolerance may be
 * negative. The inputs broadcast to the shape of out.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL or an integer dtype. self and other have
 * one dtype, which may also be COMPLEX64 or COMPLEX128.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnIsCloseGetWorkspaceSize(
    const aclTensor* self, const aclTensor* other, double rtol, double atol, bool equalNan,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnIsClose(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ISCLOSE_H_ */
