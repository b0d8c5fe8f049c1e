#ifndef FOOTHILL_ACLNNOP_ACLNN_REDUCE_SUM_H_
#define FOOTHILL_ACLNNOP_ACLNN_REDUCE_SUM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Converts self to dtype, which is out's, and sums it along dims. dims holds distinct axes, which
 * count from the end if negative; none means all. They stay in out with length 1 if keepDims, and
 * are dropped if not. An out of rank 0 may have shape (1) instead. Each tensor is of a floating-
 * point or integer type or BOOL. Integers wrap.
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
