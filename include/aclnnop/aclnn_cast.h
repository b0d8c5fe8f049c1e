#ifndef FOOTHILL_ACLNNOP_ACLNN_CAST_H_
#define FOOTHILL_ACLNNOP_ACLNN_CAST_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = self converted to dtype, which must be the dtype of out. Both tensors have one shape.
 * A floating-point result is rounded once, to nearest even. An integer wraps around in a narrower
 * integer dtype. Every value but zero becomes true in BOOL. A float becomes an integer by
 * truncation, and NaN becomes 0. A float beyond the range of INT32 first saturates to that range,
 * or to the range of INT64 if out is INT64.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE, INT8, INT16, INT32, INT64, UINT8, BOOL,
 * COMPLEX32, COMPLEX64 or COMPLEX128. Complex numbers are converted part by part. Any other number
 * gets the imaginary part 0, and any other dtype but BOOL takes the real part alone.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor* self, aclDataType dtype,
                                                          aclTensor* out, uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnCast(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CAST_H_ */
