#ifndef FOOTHILL_ACLNNOP_ACLNN_CUMSUM_H_
#define FOOTHILL_ACLNNOP_ACLNN_CUMSUM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Converts self to dtype, which must be the dtype of out, and gives its running sums along axis
 * dim. dim counts from the end if negative. Integer sums wrap around.
 * Both tensors have one shape and a floating-point or integer dtype. self may also be BOOL.
 * Either tensor may also be COMPLEX64 or COMPLEX128.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnCumsumGetWorkspaceSize(const aclTensor* self, int64_t dim,
                                                            aclDataType dtype, aclTensor* out,
                                                            uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnCumsum(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CUMSUM_H_ */
