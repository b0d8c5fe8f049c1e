#ifndef FOOTHILL_ACLNNOP_ACLNN_RRELU_WITH_NOISE_H_
#define FOOTHILL_ACLNNOP_ACLNN_RRELU_WITH_NOISE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * In training, out = self * noise. It first sets noise to a random number that is uniform in
 * [lower, upper) where self <= 0, and to 1 elsewhere. lower is then at most upper. Each pair of
 * seed and offset has random numbers of its own, so any other offset gives fresh ones. Outside
 * training, out is the leaky ReLU of self with the slope (lower + upper) / 2, and noise may have
 * any shape and is not written.
 * self, noise and out have one shape and one dtype: FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnRReluWithNoiseGetWorkspaceSize(
    const aclTensor* self, aclTensor* noise, const aclScalar* lower, const aclScalar* upper,
    bool training, int64_t seed, int64_t offset, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnRReluWithNoise(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);

/*
 * The same in place.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceRReluWithNoiseGetWorkspaceSize(
    aclTensor* selfRef, aclTensor* noise, const aclScalar* lower, const aclScalar* upper,
    bool training, int64_t seed, int64_t offset, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceRReluWithNoise(void* workspace, uint64_t workspaceSize,
                                                           aclOpExecutor* executor,
                                                           aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_RRELU_WITH_NOISE_H_ */
