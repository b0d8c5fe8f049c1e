#ifndef FOOTHILL_ACLNNOP_ACLNN_GRU_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_GRU_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradients of aclnnGRU, from its arguments and the lists that it saved. gradOutput and gradHy
 * belong to out and hy, and count as zeros if they are null. gradInput has the shape of input,
 * gradHx has that of hx, and gradParams has those of params.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnGRUBackwardGetWorkspaceSize(
    const aclTensor* input, const aclTensorList* params, const aclTensor* hx,
    const aclTensor* gradOutput, const aclTensor* gradHy, const aclTensorList* r,
    const aclTensorList* z, const aclTensorList* n, const aclTensorList* hn, const aclTensorList* h,
    const aclTensor* batchSizes, bool hasBiases, int64_t numLayers, bool bidirectional,
    bool batchFirst, aclTensor* gradInput, aclTensor* gradHx, aclTensorList* gradParams,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnGRUBackward(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_GRU_BACKWARD_H_ */
