#ifndef FOOTHILL_ACLNNOP_ACLNN_ADAPTIVE_MAX_POOL2D_H_
#define FOOTHILL_ACLNNOP_ACLNN_ADAPTIVE_MAX_POOL2D_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the maxima of windows over the last two axes of self, which has rank 3 or 4. NaN is
 * greatest. outputSize is (height, width). Along an axis of n elements and m windows, window i
 * reaches from floor(i * n / m) to before ceil((i + 1) * n / m).
 * indices is INT32 or INT64 and has the shape of out. It gets the row-major position, within those
 * axes, of the last NaN or else the first maximum of each window.
 * self and out have one dtype, which is FLOAT, FLOAT16, BFLOAT16, DOUBLE or an integer type. They
 * may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAdaptiveMaxPool2dGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* outputSize, aclTensor* out, aclTensor* indices,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAdaptiveMaxPool2d(void* workspace, uint64_t workspaceSize,
                                                       aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ADAPTIVE_MAX_POOL2D_H_ */
