#ifndef FOOTHILL_ACLNNOP_ACLNN_EMBEDDING_BAG_H_
#define FOOTHILL_ACLNNOP_ACLNN_EMBEDDING_BAG_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Combines the rows of weight that each bag of indices names into one row of out. mode is 0 for
 * their sum, 1 for their mean and 2 for their maximum. Bag i starts at offsets[i] and ends where
 * the next one starts. The last bag ends with indices or, with includeLastOffset, at one further
 * offset. An index that equals paddingIdx is left out, and an empty bag gives zeros.
 * perSampleWeights may be null. Otherwise it has a factor for each index, and mode is 0.
 * scaleGradByFreq and sparse matter only to the gradient.
 * If an index names no row, or the offsets do not rise from 0 to at most the length of indices, the
 * operator writes nothing, and a wait for its work returns the failure.
 * offset2bag gets the bag of each index, unless it has shape (0). bagSize gets the number of rows
 * in each bag, or zeros for mode 0. For mode 2, maxIndices has the shape of out and gets the index
 * of each maximum. Otherwise it has shape (0) or is a copy of bagSize.
 * weight, perSampleWeights and out have one dtype: FLOAT, FLOAT16, BFLOAT16 or DOUBLE. weight has
 * rank 2. The other tensors are INT32 or INT64, and indices and offsets have rank 1.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnEmbeddingBagGetWorkspaceSize(
    const aclTensor* weight, const aclTensor* indices, const aclTensor* offsets,
    bool scaleGradByFreq, int64_t mode, bool sparse, const aclTensor* perSampleWeights,
    bool includeLastOffset, int64_t paddingIdx, aclTensor* out, aclTensor* offset2bag,
    aclTensor* bagSize, aclTensor* maxIndices, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnEmbeddingBag(void* workspace, uint64_t workspaceSize,
                                                  aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_EMBEDDING_BAG_H_ */
