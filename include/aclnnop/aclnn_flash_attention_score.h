#ifndef FOOTHILL_ACLNNOP_ACLNN_FLASH_ATTENTION_SCORE_H_
#define FOOTHILL_ACLNNOP_ACLNN_FLASH_ATTENTION_SCORE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * attentionOut = dropout(softmax(scale * (query @ transpose(key) + pse))) @ value, for each batch
 * and head, where the softmax leaves out the keys that a query masks.
 *
 * inputLayout names the axes of query, key, value and attentionOut. It is "BNSD", "BSND", "BSH" or
 * "SBH", for B batches, N heads, S positions and D elements, with H = N * D. query has headNum
 * heads and Sq positions. key and value have Skv positions, and their number of heads divides
 * headNum, so that each serves a run of the query's heads. Either may have a single batch. value
 * and attentionOut may have another D than query and key. D is at most 1024. These tensors and pse
 * are FLOAT, FLOAT16 or BFLOAT16, in any mix.
 *
 * pse and attenMask may be null. They have 2 to 4 axes and broadcast to (B, headNum, Sq, Skv), but
 * the last axis of pse must be Skv. attenMask is BOOL or UINT8. If it is null, no key is masked.
 * Otherwise sparseMode decides whether query i masks key j, with d = Skv - Sq:
 *   0 and 1: if their element of attenMask is not 0;
 *   2: if j > i;
 *   3: if j > i + d;
 *   4: if j < i + d - preTokens or j > i + d + nextTokens.
 * In modes 2 to 4, attenMask is not read and may have any shape. Modes 5 to 8 are refused. A masked
 * key and its value do not affect the result, and a query that masks all keys gives zeros.
 *
 * keepProb is from 0 to 1. Unless it is 1, dropMask is UINT8 and has a bit for each element of
 * (B, headNum, Sq, Skv), as aclnnDropoutGenMaskV2 makes it. Dropout divides a weight by keepProb if
 * its bit is 1, and otherwise makes it 0.
 *
 * softmaxMax and softmaxSum are FLOAT, of shape (B, headNum, Sq, 8). They get each query's greatest
 * score and its sum of exp(score - greatest), eight times over. Those are -Inf and 0 for a query
 * that masks all keys.
 *
 * paddingMask must be null. prefix is not read, and softmaxOut, which may be null, is not written.
 * innerPrecise is 0 to 3, and never lowers the precision.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnFlashAttentionScoreGetWorkspaceSize(
    const aclTensor* query, const aclTensor* key, const aclTensor* value, const aclTensor* pse,
    const aclTensor* dropMask, const aclTensor* paddingMask, const aclTensor* attenMask,
    const aclIntArray* prefix, double scale, double keepProb, int64_t preTokens, int64_t nextTokens,
    int64_t headNum, const char* inputLayout, int64_t innerPrecise, int64_t sparseMode,
    aclTensor* softmaxMax, aclTensor* softmaxSum, aclTensor* softmaxOut, aclTensor* attentionOut,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnFlashAttentionScore(void* workspace, uint64_t workspaceSize,
                                                         aclOpExecutor* executor,
                                                         aclrtStream stream);

/*
 * aclnnFlashAttentionScore for sequences of different lengths, which lie one after the other. Each
 * query sees only the keys of its own sequence. inputLayout is "TND", so query, key, value and
 * attentionOut have the axes (tokens, heads, elements). softmaxMax and softmaxSum have the shape
 * (tokens, headNum, 8).
 *
 * actualSeqQLen and actualSeqKvLen have a value for each sequence, which is where its queries and
 * its keys end. Zeros at the end of both are ignored. A query after the last sequence gives zeros.
 *
 * The positions i and j and the lengths Sq and Skv of the sparse modes are those within a sequence.
 * In modes 0 and 1, attenMask has two axes, which are at least as long as any Sq and Skv, and each
 * sequence uses its top left corner. dropMask has the bits of (headNum, Sq, Skv) for one sequence
 * after the other. pse must be null or empty.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnFlashAttentionVarLenScoreGetWorkspaceSize(
    const aclTensor* query, const aclTensor* key, const aclTensor* value, const aclTensor* pse,
    const aclTensor* dropMask, const aclTensor* paddingMask, const aclTensor* attenMask,
    const aclIntArray* prefix, const aclIntArray* actualSeqQLen, const aclIntArray* actualSeqKvLen,
    double scale, double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum,
    const char* inputLayout, int64_t innerPrecise, int64_t sparseMode, aclTensor* softmaxMax,
    aclTensor* softmaxSum, aclTensor* softmaxOut, aclTensor* attentionOut, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnFlashAttentionVarLenScore(void* workspace,
                                                               uint64_t workspaceSize,
                                                               aclOpExecutor* executor,
                                                               aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FLASH_ATTENTION_SCORE_H_ */
