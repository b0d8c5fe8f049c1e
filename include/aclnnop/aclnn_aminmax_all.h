#ifndef FOOTHILL_ACLNNOP_ACLNN_AMINMAX_ALL_H_
#define FOOTHILL_ACLNNOP_ACLNN_AMINMAX_ALL_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the least and the greatest element of self, which may not be empty. Both are NaN if an
 * element is. min and max have shape () or (1).
 * All tensors have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, an integer dtype or BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAminmaxAllGetWorkspaceSize(const aclTensor* self,
                                                                aclTensor* min, aclTensor* max,
                                                                uint64_t* workspaceSize,
                                                                aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAminmaxAll(void* workspace, uint64_t workspaceSize,
                                                aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_AMINMAX_ALL_H_ */
