#ifndef FOOTHILL_ACLNNOP_ACLNN_S_WHERE_H_
#define FOOTHILL_ACLNNOP_ACLNN_S_WHERE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the element of self where condition is not 0, and else that of other. All three broadcast.
 * condition is BOOL or UINT8. self and other have any floating-point, complex, integer or BOOL
 * dtypes, and out has the dtype that they promote to.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnSWhereGetWorkspaceSize(const aclTensor* condition,
                                                            const aclTensor* self,
                                                            const aclTensor* other, aclTensor* out,
                                                            uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnSWhere(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_S_WHERE_H_ */
