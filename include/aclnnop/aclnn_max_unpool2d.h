#ifndef FOOTHILL_ACLNNOP_ACLNN_MAX_UNPOOL2D_H_
#define FOOTHILL_ACLNNOP_ACLNN_MAX_UNPOOL2D_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Puts each element of self, which has rank 3 or 4, at the position that indices gives it within
 * the last two axes of out, and sets the rest of out to 0. Those axes have the lengths outputSize,
 * and positions count in row-major order. Of several elements for one position, the last counts. A
 * position outside the plane is an error at the next synchronisation.
 * indices is INT32 or INT64 and has the shape of self. self and out have one dtype, which is FLOAT,
 * FLOAT16, BFLOAT16, DOUBLE or an integer type. They may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxUnpool2dGetWorkspaceSize(
    const aclTensor* self, const aclTensor* indices, const aclIntArray* outputSize, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaxUnpool2d(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MAX_UNPOOL2D_H_ */
