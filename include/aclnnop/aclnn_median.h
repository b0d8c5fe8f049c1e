#ifndef FOOTHILL_ACLNNOP_ACLNN_MEDIAN_H_
#define FOOTHILL_ACLNNOP_ACLNN_MEDIAN_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = the median of the elements that are not NaN, or NaN if there are none. Of two middle
 * values, the median is the lower.
 * self is FLOAT, FLOAT16, BFLOAT16, UINT8, INT8, INT16, INT32 or INT64, and is left unchanged.
 * An empty integer tensor is refused. out has the dtype of self and the shape () or (1).
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnNanMedianGetWorkspaceSize(const aclTensor* self,
                                                               aclTensor* out,
                                                               uint64_t* workspaceSize,
                                                               aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnNanMedian(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

/*
 * As aclnnNanMedian, but any NaN makes the result NaN, and self may also be DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMedianGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                                            uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMedian(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

/*
 * Gives the aclnnNanMedian of each slice along axis dim, and its position in the slice. Equal
 * elements are ordered by position. A slice that holds only NaN gives position 0.
 * self may also be DOUBLE.
 * valuesOut has the dtype of self and indicesOut is INT64. Both have the shape of self without axis
 * dim, or with that axis of length 1 if keepDim. The axis may not be empty.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnNanMedianDimGetWorkspaceSize(
    const aclTensor* self, int64_t dim, bool keepDim, aclTensor* valuesOut, aclTensor* indicesOut,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnNanMedianDim(void* workspace, uint64_t workspaceSize,
                                                  aclOpExecutor* executor, aclrtStream stream);

/*
 * As aclnnNanMedianDim, but a slice that holds NaN gives its first NaN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMedianDimGetWorkspaceSize(const aclTensor* self, int64_t dim,
                                                               bool keepDim, aclTensor* valuesOut,
                                                               aclTensor* indicesOut,
                                                               uint64_t* workspaceSize,
                                                               aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMedianDim(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MEDIAN_H_ */
