#ifndef FOOTHILL_ACLNNOP_ACLNN_CONSTANT_PAD_ND_H_
#define FOOTHILL_ACLNNOP_ACLNN_CONSTANT_PAD_ND_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Pads self with value. pad holds the counts before and after the last axis, then those for the
 * axis before it, and so on. A negative count cuts elements off. value is converted as by
 * aclnnCast, and must lie in the range of the dtype if some count is positive. The range of a
 * floating-point dtype includes the infinities and NaN.
 * self and out have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, INT8, INT16, INT32, INT64, UINT8,
 * BOOL, COMPLEX64 or COMPLEX128.
 * If value is 0, it may also be UINT16, UINT32, UINT64, FLOAT8_E4M3FN or FLOAT8_E5M2.
 * value may be complex. Its imaginary part must be 0, unless the dtype is complex or BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnConstantPadNdGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* pad, const aclScalar* value, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnConstantPadNd(void* workspace, uint64_t workspaceSize,
                                                   aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CONSTANT_PAD_ND_H_ */
