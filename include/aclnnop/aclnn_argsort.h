#ifndef FOOTHILL_ACLNNOP_ACLNN_ARGSORT_H_
#define FOOTHILL_ACLNNOP_ACLNN_ARGSORT_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the positions that sort self along axis dim, which counts from the end if negative. NaN is
 * greatest, -0 equals +0, and equal elements keep their order.
 * self has a floating-point, integer or BOOL dtype. out has the shape of self, and is INT32 or
 * INT64.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnArgsortGetWorkspaceSize(const aclTensor* self, int64_t dim,
                                                             bool descending, aclTensor* out,
                                                             uint64_t* workspaceSize,
                                                             aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnArgsort(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ARGSORT_H_ */
