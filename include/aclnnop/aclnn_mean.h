#ifndef FOOTHILL_ACLNNOP_ACLNN_MEAN_H_
#define FOOTHILL_ACLNNOP_ACLNN_MEAN_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Averages self along dims, and rounds the result to dtype, which must be the dtype of out. The
 * mean of no elements is NaN.
 * dims holds distinct axes, which count from the end if negative. An empty dims means all axes. The
 * reduced axes stay in out with length 1 if keepDim is true, and are dropped otherwise. If the
 * result has rank 0, out may also have shape (1).
 * out is FLOAT, FLOAT16, BFLOAT16 or DOUBLE. self may also have an integer dtype or be BOOL.
 * Either tensor may also be COMPLEX64 or COMPLEX128.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMeanGetWorkspaceSize(const aclTensor* self,
                                                          const aclIntArray* dims, bool keepDim,
                                                          aclDataType dtype, aclTensor* out,
                                                          uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMean(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

/*
 * As aclnnMean, in the dtype of out. If dim is empty and noopWithEmptyAxes is true, no axis is
 * reduced, and out gets the elements of self.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMeanV2GetWorkspaceSize(const aclTensor* self,
                                                            const aclIntArray* dim, bool keepDim,
                                                            bool noopWithEmptyAxes, aclTensor* out,
                                                            uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMeanV2(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MEAN_H_ */
