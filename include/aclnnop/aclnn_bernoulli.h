#ifndef FOOTHILL_ACLNNOP_ACLNN_BERNOULLI_H_
#define FOOTHILL_ACLNNOP_ACLNN_BERNOULLI_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Sets each element of selfRef to 1 with the probability prob, which lies in [0, 1], and otherwise
 * to 0. Each pair of seed and offset has random numbers of its own, so any other offset gives fresh
 * ones.
 * selfRef is FLOAT, FLOAT16, BFLOAT16, DOUBLE, INT8, UINT8, INT16, INT32, INT64 or BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceBernoulliGetWorkspaceSize(
    aclTensor* selfRef, const aclScalar* prob, uint64_t seed, uint64_t offset,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceBernoulli(void* workspace, uint64_t workspaceSize,
                                                      aclOpExecutor* executor, aclrtStream stream);

/*
 * The same with a tensor of probabilities, which broadcasts to selfRef. One above 1 gives 1, and
 * one below 0 or a NaN gives 0.
 * prob is FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceBernoulliTensorGetWorkspaceSize(
    aclTensor* selfRef, const aclTensor* prob, uint64_t seed, uint64_t offset,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceBernoulliTensor(void* workspace, uint64_t workspaceSize,
                                                            aclOpExecutor* executor,
                                                            aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_BERNOULLI_H_ */
