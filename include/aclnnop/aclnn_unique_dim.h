#ifndef FOOTHILL_ACLNNOP_ACLNN_UNIQUE_DIM_H_
#define FOOTHILL_ACLNNOP_ACLNN_UNIQUE_DIM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Writes the distinct slices of self across axis dim to values, in ascending lexicographic order
 * even if sorted is false. -0 equals +0, and each slice that holds NaN is distinct. inverse gets
 * the position in values of each slice of self, and counts the number of occurrences of each slice
 * of values.
 * self has rank 1 or more and a floating-point or integer dtype, or is BOOL. Its slices may not be
 * empty. values has its dtype and shape, and is dense. inverse and counts are INT64, are 1-D, and
 * have the length of the axis. If returnInverse is false, inverse may be empty instead.
 * Phase two waits for the stream, and so is refused during a capture. It then shortens the
 * descriptors of values and counts to the number of distinct slices, which aclGetViewShape gives.
 * The data of values is dense in that final shape.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnUniqueDimGetWorkspaceSize(
    const aclTensor* self, bool sorted, bool returnInverse, int64_t dim, aclTensor* values,
    aclTensor* inverse, aclTensor* counts, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnUniqueDim(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_UNIQUE_DIM_H_ */
