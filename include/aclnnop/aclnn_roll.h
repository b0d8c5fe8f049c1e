#ifndef FOOTHILL_ACLNNOP_ACLNN_ROLL_H_
#define FOOTHILL_ACLNNOP_ACLNN_ROLL_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Shifts the elements of self by shifts[i] places along axis dims[i]. Elements that leave one end
 * come back in at the other. If dims is empty, shifts holds one value, and the elements move in
 * row-major order. out has the shape of self. If that is empty, dims may name any axes.
 * self and out have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, INT8, INT16, INT32, INT64, UINT8,
 * BOOL, COMPLEX64 or COMPLEX128.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnRollGetWorkspaceSize(const aclTensor* self,
                                                          const aclIntArray* shifts,
                                                          const aclIntArray* dims, aclTensor* out,
                                                          uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnRoll(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ROLL_H_ */
