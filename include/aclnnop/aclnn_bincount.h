#ifndef FOOTHILL_ACLNNOP_ACLNN_BINCOUNT_H_
#define FOOTHILL_ACLNNOP_ACLNN_BINCOUNT_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i] = the number of elements of self that equal i or, if weight is not null, the sum of their
 * weights. The caller sizes out, which is 1-D and has minlength elements or more. An element of
 * self that is no position in out is an error at the next synchronisation.
 * self is 1-D and has an integer dtype. weight has its shape and a floating-point or integer dtype,
 * or is BOOL. out is FLOAT or DOUBLE, or else INT32 or INT64 if no weights are floating-point.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnBincountGetWorkspaceSize(const aclTensor* self,
                                                              const aclTensor* weight,
                                                              int64_t minlength, aclTensor* out,
                                                              uint64_t* workspaceSize,
                                                              aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnBincount(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_BINCOUNT_H_ */
