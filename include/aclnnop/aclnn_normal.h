#ifndef FOOTHILL_ACLNNOP_ACLNN_NORMAL_H_
#define FOOTHILL_ACLNNOP_ACLNN_NORMAL_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Fills selfRef with normal random numbers. Their standard deviation, std, is 0 or more. Each pair
 * of seed and offset has random numbers of its own, so any other offset gives fresh ones.
 * selfRef is FLOAT, FLOAT16, BFLOAT16, DOUBLE, COMPLEX64 or COMPLEX128. A complex one has a rank
 * below 8, and each of its parts has this mean and half of the variance.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceNormalGetWorkspaceSize(aclTensor* selfRef, float mean,
                                                                   float std, int64_t seed,
                                                                   int64_t offset,
                                                                   uint64_t* workspaceSize,
                                                                   aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceNormal(void* workspace, uint64_t workspaceSize,
                                                   aclOpExecutor* executor, aclrtStream stream);

/*
 * The same, for use in a graph. seed and offset are INT64 tensors of one element, which are read
 * each time that the launch runs. offsetDelta is added to that offset.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceNormalTensorGetWorkspaceSize(
    aclTensor* selfRef, float mean, float std, const aclTensor* seed, const aclTensor* offset,
    uint64_t offsetDelta, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceNormalTensor(void* workspace, uint64_t workspaceSize,
                                                         aclOpExecutor* executor,
                                                         aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_NORMAL_H_ */
