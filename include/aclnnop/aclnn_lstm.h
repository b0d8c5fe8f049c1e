#ifndef FOOTHILL_ACLNNOP_ACLNN_LSTM_H_
#define FOOTHILL_ACLNNOP_ACLNN_LSTM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The layers of torch.nn.LSTM, without projections. input is (T, B, I) and out is (T, B, D * H), or
 * both have B first if batchFirst is true. D is 2 if bidirectional is true, and otherwise 1. params
 * holds, for each layer and in it for each direction, the weights (4 * H, its input size) and (4 *
 * H, H), and then two biases (4 * H) if hasBiases is true. Their gates are in the order input,
 * forget, cell and output. hx holds the initial hidden and cell states, and hy and cy receive the
 * final ones. Each is (numLayers * D, B, H).
 * If train is true, the last seven lists receive what aclnnLstmBackward needs, in a tensor (T, B,
 * H) for each layer and direction: the input, cell, forget and output gates, the two states, and
 * the tanh of the cell state. Otherwise they are ignored, and may be null.
 * With batchSizes (T), which is INT64, sequence b takes part in step t only if b < batchSizes[t].
 * In the other steps it keeps its state, and out is 0. The input is then still padded, and may be
 * (T * B, I). A size outside 0..B is an error at the next synchronisation.
 * dropout must be 0 if train is true and there are several layers. The other tensors are FLOAT,
 * FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnLSTMGetWorkspaceSize(
    const aclTensor* input, const aclTensorList* params, const aclTensorList* hx,
    const aclTensor* batchSizes, bool hasBiases, int64_t numLayers, double dropout, bool train,
    bool bidirectional, bool batchFirst, aclTensor* out, aclTensor* hy, aclTensor* cy,
    aclTensorList* i, aclTensorList* j, aclTensorList* f, aclTensorList* o, aclTensorList* h,
    aclTensorList* c, aclTensorList* tanhC, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnLSTM(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_LSTM_H_ */
