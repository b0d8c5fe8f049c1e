#ifndef FOOTHILL_ACLNNOP_ACLNN_CUMMAX_H_
#define FOOTHILL_ACLNNOP_ACLNN_CUMMAX_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the greatest element so far along axis dim, and the position of its latest occurrence. From
 * a NaN on, it gives NaN and the position of the latest NaN. dim counts from the end if negative.
 * All tensors have one shape. self and values have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, an
 * integer dtype or BOOL. indices is INT32 or INT64.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnCummaxGetWorkspaceSize(const aclTensor* self, int64_t dim,
                                                            aclTensor* values, aclTensor* indices,
                                                            uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnCummax(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CUMMAX_H_ */
