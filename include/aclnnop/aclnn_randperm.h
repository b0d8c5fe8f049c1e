#ifndef FOOTHILL_ACLNNOP_ACLNN_RANDPERM_H_
#define FOOTHILL_ACLNNOP_ACLNN_RANDPERM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Fills out, of shape (n), with the integers from 0 to n - 1 in random order. Each pair of seed and
 * offset has random numbers of its own, so any other offset gives fresh ones.
 * out is FLOAT, FLOAT16, BFLOAT16, DOUBLE, INT8, UINT8, INT16, INT32 or INT64, and must hold each
 * of those integers exactly.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnRandpermGetWorkspaceSize(int64_t n, uint64_t seed,
                                                              uint64_t offset, aclTensor* out,
                                                              uint64_t* workspaceSize,
                                                              aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnRandperm(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_RANDPERM_H_ */
