#ifndef FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_GATHER_STATS_WITH_COUNTS_H_
#define FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_GATHER_STATS_WITH_COUNTS_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Joins the results of aclnnBatchNormStats for the W parts of a batch. mean and invstd have shape
 * (W, C), and counts, of shape (W), holds the number of elements that a channel has in each part. A
 * part without elements is left out. meanOut and invstdOut get the statistics of the whole batch,
 * and runningMean and runningVar, which may be null, are updated as by aclnnBatchNorm. These four
 * have shape (C). input has shape (N, C, ...), and its elements are not read.
 * counts may also hold integers. The other tensors are FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any
 * mix.
 * input may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnBatchNormGatherStatsWithCountsGetWorkspaceSize(
    const aclTensor* input, const aclTensor* mean, const aclTensor* invstd, aclTensor* runningMean,
    aclTensor* runningVar, double momentum, double eps, const aclTensor* counts, aclTensor* meanOut,
    aclTensor* invstdOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnBatchNormGatherStatsWithCounts(void* workspace,
                                                                    uint64_t workspaceSize,
                                                                    aclOpExecutor* executor,
                                                                    aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_BATCH_NORM_GATHER_STATS_WITH_COUNTS_H_ */
