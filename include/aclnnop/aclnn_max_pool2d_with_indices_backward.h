#ifndef FOOTHILL_ACLNNOP_ACLNN_MAX_POOL2D_WITH_INDICES_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_MAX_POOL2D_WITH_INDICES_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradient of aclnnMaxPool2dWithMask, whose arguments and mask these are. gradOutput has the
 * shape of its out, and gradInput that of self, whose elements are not read. The gradient of a
 * window goes to its last NaN, or else to its first maximum. A mask that names a position outside
 * the plane is an error at the next synchronisation.
 * Each tensor but indices is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix, and may not have the
 * format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxPool2dWithMaskBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclTensor* indices,
    const aclIntArray* kernelSize, const aclIntArray* stride, const aclIntArray* padding,
    const aclIntArray* dilation, bool ceilMode, aclTensor* gradInput, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxPool2dWithMaskBackward(void* workspace,
                                                               uint64_t workspaceSize,
                                                               aclOpExecutor* executor,
                                                               aclrtStream stream);

/*
 * The gradient of aclnnMaxPool2dWithIndices, whose arguments and indices these are. gradOutput has
 * the shape of its out, and gradInput that of self, whose elements are not read. Each gradient is
 * added to the element that indices names. The position -1 names none, and any other outside the
 * plane is an error at the next synchronisation.
 * indices is INT32 or INT64. The other tensors are FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix,
 * and may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxPool2dWithIndicesBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclTensor* indices,
    const aclIntArray* kernelSize, const aclIntArray* stride, const aclIntArray* padding,
    const aclIntArray* dilation, bool ceilMode, aclTensor* gradInput, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxPool2dWithIndicesBackward(void* workspace,
                                                                  uint64_t workspaceSize,
                                                                  aclOpExecutor* executor,
                                                                  aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MAX_POOL2D_WITH_INDICES_BACKWARD_H_ */
