#ifndef FOOTHILL_ACLNNOP_ACLNN_NORMAL_H_
#define FOOTHILL_ACLNNOP_ACLNN_NORMAL_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Fills selfRef with normal random numbers. Their standard deviation, std, is 0 or more. Each pair
 * of seed and offset has random numbers of its own, so any other offset gives fresh ones.
 * selfRef is FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceNormalGetWorkspaceSize(aclTensor* selfRef, float mean,
                                                                   float std, int64_t seed,
                                                                   int64_t offset,
                                                                   uint64_t* workspaceSize,
                                                                   aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceNormal(void* workspace, uint64_t workspaceSize,
                                                   aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_NORMAL_H_ */
