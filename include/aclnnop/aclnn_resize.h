#ifndef FOOTHILL_ACLNNOP_ACLNN_RESIZE_H_
#define FOOTHILL_ACLNNOP_ACLNN_RESIZE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Resizes self (N, C, H, W) to out (N, C, oH, oW). scales has a value for each axis, and the first
 * two are 1. oH and oW are at least 1, and are H and W times their scales, rounded down or to the
 * nearest integer. The sizes alone then decide the result. mode is "nearest" for that of
 * aclnnUpsampleNearest2d, or "bilinear" for that of aclnnUpsampleBilinear2d without alignCorners.
 * self and out have one dtype: FLOAT, FLOAT16, BFLOAT16 or DOUBLE. They may not have the format
 * NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnResizeGetWorkspaceSize(const aclTensor* self,
                                                            const aclFloatArray* scales,
                                                            const char* mode, aclTensor* out,
                                                            uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnResize(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_RESIZE_H_ */
