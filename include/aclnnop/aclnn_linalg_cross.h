#ifndef FOOTHILL_ACLNNOP_ACLNN_LINALG_CROSS_H_
#define FOOTHILL_ACLNNOP_ACLNN_LINALG_CROSS_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The cross products of the vectors along the axis dim, which has length 3 in both self and other.
 * The two have one rank, and their other axes broadcast. out has the broadcast shape.
 * The tensors have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, COMPLEX64, COMPLEX128, INT8, UINT8,
 * INT16, INT32 or INT64. Integers wrap around.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnLinalgCrossGetWorkspaceSize(const aclTensor* self,
                                                                 const aclTensor* other,
                                                                 int64_t dim, aclTensor* out,
                                                                 uint64_t* workspaceSize,
                                                                 aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnLinalgCross(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_LINALG_CROSS_H_ */
