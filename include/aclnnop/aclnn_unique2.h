#ifndef FOOTHILL_ACLNNOP_ACLNN_UNIQUE2_H_
#define FOOTHILL_ACLNNOP_ACLNN_UNIQUE2_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * As aclnnUnique. If returnCounts is true, counts also gets the number of occurrences of each
 * distinct element. It is INT64, has the shape of values, and is shortened with it. Otherwise
 * counts is not written.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnUnique2GetWorkspaceSize(
    const aclTensor* self, bool sorted, bool returnInverse, bool returnCounts, aclTensor* values,
    aclTensor* inverse, aclTensor* counts, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnUnique2(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_UNIQUE2_H_ */
