#ifndef FOOTHILL_ACLNNOP_ACLNN_FLASH_ATTENTION_SCORE_GRAD_H_
#define FOOTHILL_ACLNNOP_ACLNN_FLASH_ATTENTION_SCORE_GRAD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradients of aclnnFlashAttentionScore, whose header describes the arguments that both have.
 * softmaxMax, softmaxSum and attentionIn are that operator's results for the same arguments, and dy
 * is the gradient of attentionIn. softmaxIn may be null, and is not read.
 *
 * dq, dk, dv and dpse have the shapes of query, key, value and pse, and are summed wherever those
 * are shared or broadcast. dpse is null or empty if it is not wanted. They, dy and attentionIn are
 * FLOAT, FLOAT16 or BFLOAT16, in any mix.
 *
 * An infinity or a NaN in a masked key or value may make the gradients NaN.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnFlashAttentionScoreGradGetWorkspaceSize(
    const aclTensor* query, const aclTensor* key, const aclTensor* value, const aclTensor* dy,
    const aclTensor* pse, const aclTensor* dropMask, const aclTensor* paddingMask,
    const aclTensor* attenMask, const aclTensor* softmaxMax, const aclTensor* softmaxSum,
    const aclTensor* softmaxIn, const aclTensor* attentionIn, const aclIntArray* prefix,
    double scale, double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum,
    const char* inputLayout, int64_t innerPrecise, int64_t sparseMode, aclTensor* dq, aclTensor* dk,
    aclTensor* dv, aclTensor* dpse, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnFlashAttentionScoreGrad(void* workspace,
                                                             uint64_t workspaceSize,
                                                             aclOpExecutor* executor,
                                                             aclrtStream stream);

/*
 * The gradients of aclnnFlashAttentionVarLenScore, whose header describes the arguments that both
 * have. The others are those of aclnnFlashAttentionScoreGrad, and dpse must be null or empty. The
 * tokens after the last sequence get zeros.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnFlashAttentionUnpaddingScoreGradGetWorkspaceSize(
    const aclTensor* query, const aclTensor* key, const aclTensor* value, const aclTensor* dy,
    const aclTensor* pse, const aclTensor* dropMask, const aclTensor* paddingMask,
    const aclTensor* attenMask, const aclTensor* softmaxMax, const aclTensor* softmaxSum,
    const aclTensor* softmaxIn, const aclTensor* attentionIn, const aclIntArray* prefix,
    const aclIntArray* actualSeqQLen, const aclIntArray* actualSeqKvLen, double scale,
    double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum,
    const char* inputLayout, int64_t innerPrecise, int64_t sparseMode, aclTensor* dq, aclTensor* dk,
    aclTensor* dv, aclTensor* dpse, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnFlashAttentionUnpaddingScoreGrad(void* workspace,
                                                                      uint64_t workspaceSize,
                                                                      aclOpExecutor* executor,
                                                                      aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FLASH_ATTENTION_SCORE_GRAD_H_ */
