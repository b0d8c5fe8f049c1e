#ifndef FOOTHILL_ACLNNOP_ACLNN_SIM_THREAD_EXPONENTIAL_H_
#define FOOTHILL_ACLNNOP_ACLNN_SIM_THREAD_EXPONENTIAL_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Fills the first count elements of selfRef, in row-major order, with exponential random numbers of
 * rate lambda, which must be above 0. The random stream depends only on seed and offset. To get
 * fresh numbers, advance offset by 4 * ceil(count / 638976).
 * selfRef is FLOAT, FLOAT16 or BFLOAT16.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnSimThreadExponentialGetWorkspaceSize(
    aclTensor* selfRef, int64_t count, double lambda, int64_t seed, int64_t offset,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnSimThreadExponential(void* workspace, uint64_t workspaceSize,
                                                          aclOpExecutor* executor,
                                                          aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_SIM_THREAD_EXPONENTIAL_H_ */
