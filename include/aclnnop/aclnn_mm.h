#ifndef FOOTHILL_ACLNNOP_ACLNN_MM_H_
#define FOOTHILL_ACLNNOP_ACLNN_MM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out (M, N) = self (M, K) times mat2 (K, N).
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE or an integer type, in any mix, but out is an
 * integer only if the inputs are. cubeMathType is 0 to 4, and never lowers the precision.
 * An input may also be COMPLEX64 or COMPLEX128, if out is.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMmGetWorkspaceSize(const aclTensor* self,
                                                        const aclTensor* mat2, aclTensor* out,
                                                        int8_t cubeMathType,
                                                        uint64_t* workspaceSize,
                                                        aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMm(void* workspace, uint64_t workspaceSize,
                                        aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MM_H_ */
