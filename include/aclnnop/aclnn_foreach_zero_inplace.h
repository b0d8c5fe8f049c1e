#ifndef FOOTHILL_ACLNNOP_ACLNN_FOREACH_ZERO_INPLACE_H_
#define FOOTHILL_ACLNNOP_ACLNN_FOREACH_ZERO_INPLACE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Sets all elements of each entry of x to 0. The list is not empty, and no two of its entries may
 * share memory.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL or an integer dtype, or COMPLEX64 or
 * COMPLEX128.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachZeroInplaceGetWorkspaceSize(aclTensorList* x,
                                                                        uint64_t* workspaceSize,
                                                                        aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachZeroInplace(void* workspace, uint64_t workspaceSize,
                                                        aclOpExecutor* executor,
                                                        aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FOREACH_ZERO_INPLACE_H_ */
