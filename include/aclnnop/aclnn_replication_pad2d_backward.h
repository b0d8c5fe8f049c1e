#ifndef FOOTHILL_ACLNNOP_ACLNN_REPLICATION_PAD2D_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_REPLICATION_PAD2D_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradient of aclnnReplicationPad2d, whose padding this is. gradOutput has the shape of its
 * out, and gradInput that of self, whose elements are not read.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE, COMPLEX64 or COMPLEX128, and may not have the
 * format NHWC, NDHWC or HWCN. gradOutput and gradInput have one dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnReplicationPad2dBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclIntArray* padding,
    aclTensor* gradInput, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnReplicationPad2dBackward(void* workspace,
                                                              uint64_t workspaceSize,
                                                              aclOpExecutor* executor,
                                                              aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_REPLICATION_PAD2D_BACKWARD_H_ */
