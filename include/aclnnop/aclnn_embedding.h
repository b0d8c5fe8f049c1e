#ifndef FOOTHILL_ACLNNOP_ACLNN_EMBEDDING_H_
#define FOOTHILL_ACLNNOP_ACLNN_EMBEDDING_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Looks up a row of weight for each index. weight has shape (N, D), indices has any shape S, and
 * out has shape (S, D). If an index is outside [0, N), the operator writes nothing, and a wait for
 * the operator's work returns the failure.
 * weight and out have one floating-point, integer, BOOL or complex dtype. indices is INT32 or
 * INT64.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnEmbeddingGetWorkspaceSize(const aclTensor* weight,
                                                               const aclTensor* indices,
                                                               aclTensor* out,
                                                               uint64_t* workspaceSize,
                                                               aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnEmbedding(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_EMBEDDING_H_ */
