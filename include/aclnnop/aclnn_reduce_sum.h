#ifndef FOOTHILL_ACLNNOP_ACLNN_REDUCE_SUM_H_
#define FOOTHILL_ACLNNOP_ACLNN_REDUCE_SUM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Converts self to dtype, which must be the dtype of out, and sums it along dims. Integer sums wrap
 * around.
 * dims holds distinct axes, which count from the end if negative. An empty dims means all axes. The
 * reduced axes stay in out with length 1 if keepDims is true, and are dropped otherwise. If the
 * result has rank 0, out may also have shape (1).
 * Each tensor has a floating-point, integer or BOOL dtype.
 * Either tensor may also be COMPLEX64 or COMPLEX128.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnReduceSumGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* dims, bool keepDims, aclDataType dtype,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnReduceSum(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_REDUCE_SUM_H_ */
