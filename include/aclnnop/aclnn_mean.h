#ifndef FOOTHILL_ACLNNOP_ACLNN_MEAN_H_
#define FOOTHILL_ACLNNOP_ACLNN_MEAN_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Averages self along dims, and rounds the result to dtype, which is out's; no elements give NaN.
 * dims holds distinct axes, which count from the end if negative; none means all. They stay in out
 * with length 1 if keepDim, and are dropped if not. An out of rank 0 may have shape (1) instead.
 * out is FLOAT, FLOAT16, BFLOAT16 or DOUBLE; self may also be of an integer type or BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMeanGetWorkspaceSize(const aclTensor* self,
                                                          const aclIntArray* dims, bool keepDim,
                                                          aclDataType dtype, aclTensor* out,
                                                          uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMean(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MEAN_H_ */
