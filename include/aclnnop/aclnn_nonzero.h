#ifndef FOOTHILL_ACLNNOP_ACLNN_NONZERO_H_
#define FOOTHILL_ACLNNOP_ACLNN_NONZERO_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Writes the coordinates of each element of self that is not 0 to a row of out, in row-major order.
 * self is floating-point, integer, BOOL or complex. out is INT64, with a column for each axis of
 * self and at least as many rows as self has elements. Its final shape is (count, rank).
 * Phase two waits for the stream, and so is refused during a capture. It then gives the descriptor
 * out its final shape, which aclGetViewShape returns.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnNonzeroGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                                             uint64_t* workspaceSize,
                                                             aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnNonzero(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_NONZERO_H_ */
