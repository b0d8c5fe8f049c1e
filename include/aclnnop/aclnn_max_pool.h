#ifndef FOOTHILL_ACLNNOP_ACLNN_MAX_POOL_H_
#define FOOTHILL_ACLNNOP_ACLNN_MAX_POOL_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the maximum of each window over the last two axes of self, which has rank 3 or 4. NaN is
 * greatest. Each array is (height, width), or one value for both, and pads may also be four equal
 * values. If an array is empty, strides defaults to kernelShape, pads to 0 and dilations to 1. A
 * pad is at most half the kernel. autoPad must be 0. If the lowest byte of ceilMode is not 0, a
 * last window that overhangs is kept.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 * self and out may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxPoolGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* kernelShape, const aclIntArray* strides,
    int64_t autoPad, const aclIntArray* pads, const aclIntArray* dilations, int64_t ceilMode,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxPool(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MAX_POOL_H_ */
