#ifndef FOOTHILL_ACLNNOP_ACLNN_POLAR_H_
#define FOOTHILL_ACLNNOP_ACLNN_POLAR_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = abs * (cos(angle) + i sin(angle)). The inputs broadcast to the shape of out.
 * The inputs are FLOAT, FLOAT16, BFLOAT16 or DOUBLE, and out is COMPLEX64 or COMPLEX128.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnPolarGetWorkspaceSize(const aclTensor* abs,
                                                           const aclTensor* angle, aclTensor* out,
                                                           uint64_t* workspaceSize,
                                                           aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnPolar(void* workspace, uint64_t workspaceSize,
                                           aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_POLAR_H_ */
