#ifndef FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_STATS_H_
#define FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_STATS_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the mean and 1 / sqrt(variance + eps) of each channel of input, which has shape (N, C,
 * ...). The variance is the biased one. mean and invstd have shape (C), and are NaN if a channel
 * has no elements.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 * input may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnBatchNormStatsGetWorkspaceSize(const aclTensor* input,
                                                                    double eps, aclTensor* mean,
                                                                    aclTensor* invstd,
                                                                    uint64_t* workspaceSize,
                                                                    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnBatchNormStats(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_STATS_H_ */
