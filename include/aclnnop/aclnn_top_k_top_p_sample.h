#ifndef FOOTHILL_ACLNNOP_ACLNN_TOP_K_TOP_P_SAMPLE_H_
#define FOOTHILL_ACLNNOP_ACLNN_TOP_K_TOP_P_SAMPLE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Chooses a token from each row of logits (rows, tokens). topK, topP and logitsSelectIdx have an
 * element for each row. First, a topK from 1 to the lesser of 1024 and the number of tokens keeps
 * so many of the greatest logits. Then a topP below 1 keeps the fewest of the greatest logits whose
 * share of the softmax of the remaining ones is at least topP, and at least one. Of equal logits
 * both prefer the earlier. A row has from 1 to 2^30 tokens.
 * logitsSelectIdx gets the position of the kept token with the greatest probability / (|q| + eps),
 * or with the greatest probability if q is null. q has the shape of logits, and exponential random
 * numbers in it make the choice a sample. Its element j goes with the token of rank j if a filter
 * applies to the row, and otherwise with token j. eps is 0 or more, and topKGuess has no effect.
 * If isNeedLogits, logitsTopKpSelect gets the logits, with -Inf for each token that was dropped.
 * Otherwise it may be null, and is not written.
 * logits and topP are FLOAT, FLOAT16 or BFLOAT16, and topK is INT32. q and logitsTopKpSelect are
 * FLOAT, and logitsSelectIdx is INT64.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnTopKTopPSampleGetWorkspaceSize(
    const aclTensor* logits, const aclTensor* topK, const aclTensor* topP, const aclTensor* q,
    double eps, bool isNeedLogits, int64_t topKGuess, aclTensor* logitsSelectIdx,
    aclTensor* logitsTopKpSelect, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnTopKTopPSample(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_TOP_K_TOP_P_SAMPLE_H_ */
