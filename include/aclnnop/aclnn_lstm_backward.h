#ifndef FOOTHILL_ACLNNOP_ACLNN_LSTM_BACKWARD_H_
#define FOOTHILL_ACLNNOP_ACLNN_LSTM_BACKWARD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradients of aclnnLSTM, from its arguments and the lists that it saved. gradOutput, gradHy
 * and gradCy belong to out, hy and cy, and count as zeros if they are null. gradInput has the shape
 * of input, gradHx and gradCx have that of a state, and gradParams has those of params.
 * All the gradients are written, so outputMask is not read.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnLstmBackwardGetWorkspaceSize(
    const aclTensor* input, const aclTensorList* hx, const aclTensorList* params,
    const aclTensor* gradOutput, const aclTensor* gradHy, const aclTensor* gradCy,
    const aclTensorList* i, const aclTensorList* j, const aclTensorList* f, const aclTensorList* o,
    const aclTensorList* h, const aclTensorList* c, const aclTensorList* tanhC,
    const aclTensor* batchSizes, bool hasBiases, int64_t numLayers, double dropout, bool train,
    bool bidirectional, bool batchFirst, const aclBoolArray* outputMask, aclTensor* gradInput,
    aclTensor* gradHx, aclTensor* gradCx, aclTensorList* gradParams, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnLstmBackward(void* workspace, uint64_t workspaceSize,
                                                  aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_LSTM_BACKWARD_H_ */
