#ifndef FOOTHILL_ACLNNOP_ACLNN_UNIQUE_CONSECUTIVE_H_
#define FOOTHILL_ACLNNOP_ACLNN_UNIQUE_CONSECUTIVE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Keeps the first of each run of equal neighbours in self, and sorts nothing. If dim is 1000, those
 * are elements in row-major order, and the tensors are as for aclnnUnique2. Otherwise they are
 * slices across axis dim, and the tensors are as for aclnnUniqueDim. inverse and counts are written
 * only if their flags are true.
 * Phase two waits for the stream, and so is refused during a capture. It then shortens the
 * descriptors of values and of a wanted counts to the number of runs, which aclGetViewShape gives.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnUniqueConsecutiveGetWorkspaceSize(
    const aclTensor* self, bool returnInverse, bool returnCounts, int64_t dim, aclTensor* values,
    aclTensor* inverse, aclTensor* counts, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnUniqueConsecutive(void* workspace, uint64_t workspaceSize,
                                                       aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_UNIQUE_CONSECUTIVE_H_ */
