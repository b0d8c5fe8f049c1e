#ifndef FOOTHILL_ACLNNOP_ACLNN_EMBEDDING_DENSE_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_EMBEDDING_DENSE_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradient of aclnnEmbedding. Row n of gradWeight is the sum of the rows of gradOutput whose
 * index is n, or their mean if scaleGradByFreq, and is 0 if there are none. An index that equals
 * paddingIdx is left out, so pass -1 if there is no padding. If any other is outside [0,
 * numWeights), a wait for the operator's work returns the failure.
 * gradOutput has shape (S, D), with an element of indices for each row. gradWeight has shape
 * (numWeights, D). Both have one dtype: FLOAT, FLOAT16, BFLOAT16 or DOUBLE. indices is INT32 or
 * INT64.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnEmbeddingDenseBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* indices, int64_t numWeights, int64_t paddingIdx,
    bool scaleGradByFreq, aclTensor* gradWeight, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnEmbeddingDenseBackward(void* workspace, uint64_t workspaceSize,
                                                            aclOpExecutor* executor,
                                                            aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_EMBEDDING_DENSE_BACKWARD_H_ */
