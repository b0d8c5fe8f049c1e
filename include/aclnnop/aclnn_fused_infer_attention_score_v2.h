#ifndef FOOTHILL_ACLNNOP_ACLNN_FUSED_INFER_ATTENTION_SCORE_V2_H_
#define FOOTHILL_ACLNNOP_ACLNN_FUSED_INFER_ATTENTION_SCORE_V2_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = softmax(scale * query @ transpose(key) + pseShift) @ value, for each batch and head.
 * layout must be "BSND", so query is (B, Q, numHeads, D) and out is (B, Q, numHeads, E). key and
 * value are lists of one tensor each, of shapes (B, K, numKvHeads, D) and (B, K, numKvHeads, E). D
 * and E are at most 1024.
 * Head h uses key head h / (numHeads / numKvHeads). A numKvHeads of 0 means numHeads.
 * pseShift is null or (B or 1, numHeads, Q, K). A -Inf in it masks a key. A masked key and its
 * value do not affect the result, even if they hold infinities or NaN. A query whose keys are all
 * masked gives zeros.
 * Each tensor is FLOAT, FLOAT16 or BFLOAT16, in any mix.
 * innerPrecise is 0 to 3, and never lowers the precision. preTokens, nextTokens and lse are not
 * read, because they apply only with attenMask or lseFlag, which are refused.
 * Every other parameter must be null, 0 or false.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnFusedInferAttentionScoreV2GetWorkspaceSize(
    const aclTensor* query, const aclTensorList* key, const aclTensorList* value,
    const aclTensor* pseShift, const aclTensor* attenMask, const aclIntArray* seqLenQ,
    const aclIntArray* seqLenKv, const aclTensor* deqScale1, const aclTensor* quantScale1,
    const aclTensor* deqScale2, const aclTensor* quantScale2, const aclTensor* quantOffset2,
    const aclTensor* antiquantScale, const aclTensor* antiquantOffset, const aclTensor* blockTable,
    const aclTensor* qPadSize, const aclTensor* kvPadSize, const aclTensor* kAntiquantScale,
    const aclTensor* kAntiquantOffset, const aclTensor* vAntiquantScale,
    const aclTensor* vAntiquantOffset, const aclTensor* kSharedPrefix,
    const aclTensor* vSharedPrefix, const aclIntArray* sharedPrefixLen, int64_t numHeads,
    double scale, int64_t preTokens, int64_t nextTokens, const char* layout, int64_t numKvHeads,
    int64_t sparseMode, int64_t innerPrecise, int64_t blockSize, int64_t antiquantMode,
    bool lseFlag, int64_t kAntiquantMode, int64_t vAntiquantMode, aclTensor* out, aclTensor* lse,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnFusedInferAttentionScoreV2(void* workspace,
                                                                uint64_t workspaceSize,
                                                                aclOpExecutor* executor,
                                                                aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FUSED_INFER_ATTENTION_SCORE_V2_H_ */
