#ifndef FOOTHILL_ACLNNOP_ACLNN_MULTINOMIAL_H_
#define FOOTHILL_ACLNNOP_ACLNN_MULTINOMIAL_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Draws numSamples positions from each row of self, with probabilities in proportion to its
 * elements. self has rank 1 or 2, and from 1 to 2^24 elements in a row. numSamples is at least 1.
 * Without replacement it is at most the length of a row, and positions of weight 0 come last. Each
 * pair of seed and offset has random numbers of its own, so any other offset gives fresh ones.
 * The next synchronisation fails if a weight is negative or not finite, or if a row is all zeros.
 * self is FLOAT, FLOAT16, BFLOAT16 or DOUBLE. out is INT64, and has the shape of self with
 * numSamples as its last size.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMultinomialGetWorkspaceSize(
    const aclTensor* self, int64_t numSamples, bool replacement, uint64_t seed, uint64_t offset,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMultinomial(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

/*
 * The same, for use in a graph. seed and offset are INT64 tensors of one element, which are read
 * each time that the launch runs. offsetDelta is added to that offset.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMultinomialTensorGetWorkspaceSize(
    const aclTensor* self, int64_t numSamples, bool replacement, const aclTensor* seed,
    const aclTensor* offset, uint64_t offsetDelta, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMultinomialTensor(void* workspace, uint64_t workspaceSize,
                                                       aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MULTINOMIAL_H_ */
