#ifndef FOOTHILL_ACLNNOP_ACLNN_CAT_H_
#define FOOTHILL_ACLNNOP_ACLNN_CAT_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Joins one or more tensors along dim. Their other axes must agree, except that a tensor of shape
 * (0) is skipped. Each is converted to the dtype of out as by aclnnCast, but converting a float to
 * an integer or a number to BOOL is refused.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE, INT8, INT16, INT32, INT64, UINT8, BOOL,
 * COMPLEX64 or COMPLEX128. If an input is complex, out must be.
 * All may also have one dtype of UINT16, UINT32, UINT64, FLOAT8_E4M3FN or FLOAT8_E5M2.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnCatGetWorkspaceSize(const aclTensorList* tensors, int64_t dim,
                                                         aclTensor* out, uint64_t* workspaceSize,
                                                         aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnCat(void* workspace, uint64_t workspaceSize,
                                         aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CAT_H_ */
