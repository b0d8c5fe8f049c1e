#ifndef FOOTHILL_ACLNNOP_ACLNN_WEIGHT_QUANT_BATCH_MATMUL_V2_H_
#define FOOTHILL_ACLNNOP_ACLNN_WEIGHT_QUANT_BATCH_MATMUL_V2_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * y[m, n] = bias[n] + the sum over k of x[m, k] * (weight[k, n] + offset[g, n]) * scale[g, n],
 * where g = k / groupSize, or 0 if groupSize is 0.
 * weight is INT8 or INT4. An INT4 weight has two elements in a byte, with the even one in the low
 * nibble, and its strides and offset count nibbles. The other tensors are FLOAT, FLOAT16 or
 * BFLOAT16, in any mix.
 * With one group, scale and offset may also be (N) or a single value. bias is (N) or (1, N).
 * offset and bias may be null. quantScale and quantOffset must be null.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnWeightQuantBatchMatmulV2GetWorkspaceSize(
    const aclTensor* x, const aclTensor* weight, const aclTensor* scale, const aclTensor* offset,
    const aclTensor* quantScale, const aclTensor* quantOffset, const aclTensor* bias, int groupSize,
    aclTensor* y, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnWeightQuantBatchMatmulV2(void* workspace,
                                                              uint64_t workspaceSize,
                                                              aclOpExecutor* executor,
                                                              aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_WEIGHT_QUANT_BATCH_MATMUL_V2_H_ */
