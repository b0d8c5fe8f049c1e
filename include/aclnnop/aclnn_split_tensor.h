#ifndef FOOTHILL_ACLNNOP_ACLNN_SPLIT_TENSOR_H_
#define FOOTHILL_ACLNNOP_ACLNN_SPLIT_TENSOR_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Cuts self along dim into pieces of length splitSections, and copies them to the tensors of out.
 * If elements are left over, they either form one more piece or lengthen the last one, as the
 * length of out says.
 * self and the tensors of out have one floating-point, integer, BOOL or complex dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnSplitTensorGetWorkspaceSize(const aclTensor* self,
                                                                 uint64_t splitSections,
                                                                 int64_t dim, aclTensorList* out,
                                                                 uint64_t* workspaceSize,
                                                                 aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnSplitTensor(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_SPLIT_TENSOR_H_ */
