#ifndef FOOTHILL_ACLNNOP_ACLNN_SORT_H_
#define FOOTHILL_ACLNNOP_ACLNN_SORT_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Sorts each slice of self along axis dim, and gives the position that each element had. NaN is
 * greatest, -0 equals +0, and equal elements keep their order even if stable is false.
 * self has a floating-point, integer or BOOL dtype. values has its dtype and shape. indices has its
 * shape, and is INT64.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnSortGetWorkspaceSize(const aclTensor* self, bool stable,
                                                          int64_t dim, bool descending,
                                                          aclTensor* values, aclTensor* indices,
                                                          uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnSort(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_SORT_H_ */
