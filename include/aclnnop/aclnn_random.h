#ifndef FOOTHILL_ACLNNOP_ACLNN_RANDOM_H_
#define FOOTHILL_ACLNNOP_ACLNN_RANDOM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Fills selfRef with random integers that are uniform in [from, to). from is less than to, and both
 * from and to - 1 lie within the range of the dtype. A floating-point dtype rounds the integers
 * that it cannot hold, but never to a value outside [from, to). Each pair of seed and offset has
 * random numbers of its own, so any other offset gives fresh ones.
 * selfRef is FLOAT, FLOAT16, BFLOAT16, DOUBLE, INT8, UINT8, INT16, INT32, INT64 or BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceRandomGetWorkspaceSize(aclTensor* selfRef, int64_t from,
                                                                   int64_t to, uint64_t seed,
                                                                   uint64_t offset,
                                                                   uint64_t* workspaceSize,
                                                                   aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceRandom(void* workspace, uint64_t workspaceSize,
                                                   aclOpExecutor* executor, aclrtStream stream);

/*
 * The same, for use in a graph. seed and offset are INT64 tensors of one element, which are read
 * each time that the launch runs. offsetDelta is added to that offset.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceRandomTensorGetWorkspaceSize(
    aclTensor* selfRef, int64_t from, int64_t to, const aclTensor* seed, const aclTensor* offset,
    uint64_t offsetDelta, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceRandomTensor(void* workspace, uint64_t workspaceSize,
                                                         aclOpExecutor* executor,
                                                         aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_RANDOM_H_ */
