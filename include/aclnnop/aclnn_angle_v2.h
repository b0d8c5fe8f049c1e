#ifndef FOOTHILL_ACLNNOP_ACLNN_ANGLE_V2_H_
#define FOOTHILL_ACLNNOP_ACLNN_ANGLE_V2_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = the angle of self in the complex plane, from -pi to pi. A real number gives pi if it is
 * negative, NaN if it is NaN, and otherwise 0. out has the shape of self.
 * self is FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL or an integer; out is one of the first four.
 * self may also be COMPLEX64 or COMPLEX128.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAngleV2GetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                                             uint64_t* workspaceSize,
                                                             aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAngleV2(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ANGLE_V2_H_ */
