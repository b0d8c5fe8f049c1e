#ifndef FOOTHILL_ACLNNOP_ACLNN_REFLECTION_PAD2D_H_
#define FOOTHILL_ACLNNOP_ACLNN_REFLECTION_PAD2D_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Pads the last two axes of self with its mirror image, without repeating the edge. self has rank 3
 * or 4. padding is (left, right, top, bottom), which begins with the last axis. Each value must be
 * less than the length of its axis. A negative padding cuts elements off.
 * self and out have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, INT8, INT16, INT32, INT64, UINT8,
 * BOOL, COMPLEX64 or COMPLEX128. They may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnReflectionPad2dGetWorkspaceSize(const aclTensor* self,
                                                                     const aclIntArray* padding,
                                                                     aclTensor* out,
                                                                     uint64_t* workspaceSize,
                                                                     aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnReflectionPad2d(void* workspace, uint64_t workspaceSize,
                                                     aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_REFLECTION_PAD2D_H_ */
