#ifndef FOOTHILL_ACLNNOP_ACLNN_TOPK_H_
#define FOOTHILL_ACLNNOP_ACLNN_TOPK_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the k greatest elements of each slice along axis dim, or the least unless largest, and
 * their positions. They are the first k that aclnnSort would give, in that order even if sorted is
 * false. k is from 0 to the length of the axis.
 * self has a floating-point or integer dtype. values has that dtype, and indices is INT64. Both
 * have the shape of self with length k along dim, or rank 0 if self has.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnTopkGetWorkspaceSize(const aclTensor* self, int64_t k,
                                                          int64_t dim, bool largest, bool sorted,
                                                          aclTensor* values, aclTensor* indices,
                                                          uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnTopk(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_TOPK_H_ */
