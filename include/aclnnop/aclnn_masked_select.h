#ifndef FOOTHILL_ACLNNOP_ACLNN_MASKED_SELECT_H_
#define FOOTHILL_ACLNNOP_ACLNN_MASKED_SELECT_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Copies the elements of self for which the BOOL mask is true to the start of out, in row-major
 * order, and leaves the rest of out unchanged. self and mask broadcast against each other. out is
 * 1-D, has the dtype of self, and has room for every element of the broadcast shape.
 *
 * Phase two waits for the stream, and so is refused during a capture. It then shortens the
 * descriptor out to the number of elements that were copied, which aclGetViewShape gives.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaskedSelectGetWorkspaceSize(const aclTensor* self,
                                                                  const aclTensor* mask,
                                                                  aclTensor* out,
                                                                  uint64_t* workspaceSize,
                                                                  aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnMaskedSelect(void* workspace, uint64_t workspaceSize,
                                                  aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_MASKED_SELECT_H_ */
