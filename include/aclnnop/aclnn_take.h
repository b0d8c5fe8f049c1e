#ifndef FOOTHILL_ACLNNOP_ACLNN_TAKE_H_
#define FOOTHILL_ACLNNOP_ACLNN_TAKE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i] is element number index[i] of self, in row-major order. index is INT32 or INT64 and has
 * the shape of out. A negative index counts from the end. If an index is outside self, the operator
 * writes nothing, and a wait for its work returns the failure.
 * self and out have one floating-point, integer, BOOL or complex dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnTakeGetWorkspaceSize(const aclTensor* self,
                                                          const aclTensor* index, aclTensor* out,
                                                          uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnTake(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_TAKE_H_ */
