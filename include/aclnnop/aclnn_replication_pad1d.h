#ifndef FOOTHILL_ACLNNOP_ACLNN_REPLICATION_PAD1D_H_
#define FOOTHILL_ACLNNOP_ACLNN_REPLICATION_PAD1D_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Pads the last axis of self by repeating the elements at its edges. self has rank 2 or 3. padding
 * is (left, right). A negative padding cuts elements off.
 * self and out have one dtype: FLOAT, FLOAT16, BFLOAT16, DOUBLE, INT8, INT16, INT32, INT64, UINT8,
 * BOOL, COMPLEX64 or COMPLEX128. They may not have the format NHWC, NDHWC or HWCN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnReplicationPad1dGetWorkspaceSize(const aclTensor* self,
                                                                      const aclIntArray* padding,
                                                                      aclTensor* out,
                                                                      uint64_t* workspaceSize,
                                                                      aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnReplicationPad1d(void* workspace, uint64_t workspaceSize,
                                                      aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_REPLICATION_PAD1D_H_ */
