#ifndef FOOTHILL_ACLNNOP_ACLNN_EMBEDDING_RENORM_H_
#define FOOTHILL_ACLNNOP_ACLNN_EMBEDDING_RENORM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Multiplies each row of the matrix selfRef that indices names by maxNorm / (norm + 1e-7), if its
 * normType-norm exceeds maxNorm. A row that is named several times is scaled once, and a negative
 * index counts from the end. If an index is outside [-rows, rows), the operator writes nothing, and
 * a wait for its work returns the failure.
 * selfRef is FLOAT, FLOAT16, BFLOAT16 or DOUBLE. indices is INT32 or INT64, of any shape.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnEmbeddingRenormGetWorkspaceSize(
    aclTensor* selfRef, const aclTensor* indices, double maxNorm, double normType,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnEmbeddingRenorm(void* workspace, uint64_t workspaceSize,
                                                     aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_EMBEDDING_RENORM_H_ */
