#ifndef FOOTHILL_ACLNNOP_ACLNN_TRACE_H_
#define FOOTHILL_ACLNNOP_ACLNN_TRACE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Converts the diagonal of the matrix self to the dtype of out, and sums it. The matrix need not be
 * square. out has shape () or (1).
 * Both tensors have an integer, floating-point or complex dtype, and that of out is not of an
 * earlier kind than that of self.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnTraceGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                                           uint64_t* workspaceSize,
                                                           aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnTrace(void* workspace, uint64_t workspaceSize,
                                           aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_TRACE_H_ */
