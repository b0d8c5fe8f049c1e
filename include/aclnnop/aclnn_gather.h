#ifndef FOOTHILL_ACLNNOP_ACLNN_GATHER_H_
#define FOOTHILL_ACLNNOP_ACLNN_GATHER_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Each element of out is the element of self at the same position, except that index gives the
 * coordinate along axis dim. For dim 1, out[i][j][k] = self[i][index[i][j][k]][k]. If an index is
 * outside [0, length of dim), the operator writes nothing, and a wait for the operator's work
 * returns the failure.
 * index is INT32 or INT64. It has the rank of self, and is no longer than self along any axis but
 * dim. An empty index may have any shape and any dtype that is not complex.
 * out has the shape of index and the dtype of self, which is floating-point, integer, BOOL or
 * complex.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnGatherGetWorkspaceSize(const aclTensor* self, int64_t dim,
                                                            const aclTensor* index, aclTensor* out,
                                                            uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnGather(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_GATHER_H_ */
