#ifndef FOOTHILL_ACLNNOP_ACLNN_APPLY_TOP_K_TOP_P_H_
#define FOOTHILL_ACLNNOP_ACLNN_APPLY_TOP_K_TOP_P_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Copies logits (rows, tokens) to out, with -Inf for each token that a filter drops. k and p have
 * an element for each row, and either may be null. First, a k from 1 to the number of tokens drops
 * the logits below the k-th greatest. Then a p below 1 keeps the fewest of the greatest logits
 * whose share of the softmax of the remaining ones is at least p, and at least one. Of equal logits
 * it prefers the later. A row has from 1 to 2^30 tokens.
 * logits and p are FLOAT, FLOAT16 or BFLOAT16, and k is INT32. out has the dtype of logits.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnApplyTopKTopPGetWorkspaceSize(
    const aclTensor* logits, const aclTensor* p, const aclTensor* k, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnApplyTopKTopP(void* workspace, uint64_t workspaceSize,
                                                   aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_APPLY_TOP_K_TOP_P_H_ */
