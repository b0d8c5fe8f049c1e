#ifndef FOOTHILL_ACLNNOP_ACLNN_STATELESS_EXPONENTIAL_H_
#define FOOTHILL_ACLNNOP_ACLNN_STATELESS_EXPONENTIAL_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Overwrites self with exponential random numbers of the rate lambd, which is above 0. seed and
 * offset are INT64 tensors of one element, which are read each time that the launch runs.
 * offsetDelta is added to that offset. Each pair of seed and offset has random numbers of its own,
 * so any other offset gives fresh ones. They are not those of aclnnSimThreadExponential.
 * self is FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnStatelessExponentialTensorGetWorkspaceSize(
    const aclTensor* self, const aclTensor* seed, const aclTensor* offset, int64_t offsetDelta,
    double lambd, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnStatelessExponentialTensor(void* workspace,
                                                                uint64_t workspaceSize,
                                                                aclOpExecutor* executor,
                                                                aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_STATELESS_EXPONENTIAL_H_ */
