#ifndef FOOTHILL_ACLNNOP_ACLNN_UNIFORM_H_
#define FOOTHILL_ACLNNOP_ACLNN_UNIFORM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Fills selfRef with random numbers that are uniform in [from, to), or with from if the two are
 * equal. from is at most to. Both, and their difference, lie within the range of the dtype. Each
 * pair of seed and offset has random numbers of its own, so any other offset gives fresh ones.
 * selfRef is FLOAT, FLOAT16, BFLOAT16, DOUBLE, COMPLEX64 or COMPLEX128. A complex one has a rank
 * below 8, and each of its parts is drawn from the interval.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceUniformGetWorkspaceSize(aclTensor* selfRef, double from,
                                                                    double to, int64_t seed,
                                                                    int64_t offset,
                                                                    uint64_t* workspaceSize,
                                                                    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceUniform(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);

/*
 * The same, for use in a graph. seed and offset are INT64 tensors of one element, which are read
 * each time that the launch runs. offsetDelta is added to that offset.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceUniformTensorGetWorkspaceSize(
    aclTensor* selfRef, double from, double to, const aclTensor* seed, const aclTensor* offset,
    uint64_t offsetDelta, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceUniformTensor(void* workspace, uint64_t workspaceSize,
                                                          aclOpExecutor* executor,
                                                          aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_UNIFORM_H_ */
