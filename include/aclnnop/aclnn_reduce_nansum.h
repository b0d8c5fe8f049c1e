#ifndef FOOTHILL_ACLNNOP_ACLNN_REDUCE_NANSUM_H_
#define FOOTHILL_ACLNNOP_ACLNN_REDUCE_NANSUM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Takes each NaN of self as 0, converts it to dtype, which must be the dtype of out, and sums it
 * along dim. Integer sums wrap around.
 * dim holds distinct axes, which count from the end if negative. An empty dim means all axes. The
 * reduced axes stay with length 1 if keepDim is true, and are dropped otherwise. A result of rank 0
 * may also have shape (1).
 * Each tensor has a floating-point or integer dtype, or is BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnReduceNansumGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* dim, bool keepDim, aclDataType dtype, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnReduceNansum(void* workspace, uint64_t workspaceSize,
                                                  aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_REDUCE_NANSUM_H_ */
