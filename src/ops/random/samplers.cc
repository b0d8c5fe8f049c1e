#include "aclnnop/aclnn_apply_top_k_top_p.h"
#include "aclnnop/aclnn_top_k_top_p_sample.h"
#include "api/operator.h"

namespace foothill {
namespace {

constexpr DTypeSet kTokenCountType = {DType::kInt32};
constexpr DTypeSet kTokenScoreType = {DType::kFloat};

Status CheckTokenRows(const View& logits, std::initializer_list<View> of_rows) {
  FOOTHILL_TRY(CheckRank(logits, 2, 2));
  if (logits.shape[1] == 0 || logits.shape[1] > TokenFilter::kMostTokens) {
    return Invalid("logits has shape ", logits.shape, "; expected a last size in the range 1..",
                   TokenFilter::kMostTokens);
  }
  for (const View& view : of_rows) {
    if (!view.Given()) continue;
    FOOTHILL_TRY(CheckShape(view, logits.shape.Without(1), "an element for each row of logits"));
  }
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnApplyTopKTopP, In(logits, kFloatTypes), In(p, kFloatTypes, kOptional),
                  In(k, kTokenCountType, kOptional), Out(out, kFloatTypes)) {
  FOOTHILL_TRY(CheckTokenRows(logits, {p, k}));
  FOOTHILL_TRY(CheckSameDType(out, logits));
  FOOTHILL_TRY(CheckSameShape(out, logits));
  plan.Add(TokenFilter{.keeps_ties = true}, {logits, k, p, kAbsent}, {out, kAbsent});
  return {};
}

FOOTHILL_OPERATOR(aclnnTopKTopPSample, In(logits, kFloatTypes), In(topK, kTokenCountType),
                  In(topP, kFloatTypes), In(q, kTokenScoreType, kOptional), Real(eps),
                  Bool(isNeedLogits), Ignored(topKGuess),
                  Out(logitsSelectIdx, DTypeSet{DType::kInt64}),
                  Out(logitsTopKpSelect, kTokenScoreType, kOptional)) {
  FOOTHILL_TRY(CheckTokenRows(logits, {topK, topP, logitsSelectIdx}));
  if (q.Given()) FOOTHILL_TRY(CheckSameShape(q, logits));
  if (!(eps >= 0)) return Invalid("eps is ", eps, "; expected 0 or more");
  if (isNeedLogits && !logitsTopKpSelect.Given()) {
    return Invalid("logitsTopKpSelect is null; expected a tensor, since isNeedLogits is true");
  }
  if (isNeedLogits) FOOTHILL_TRY(CheckSameShape(logitsTopKpSelect, logits));
  plan.Add(TokenFilter{.largest_k = 1024, .eps = eps}, {logits, topK, topP, q},
           {isNeedLogits ? logitsTopKpSelect : kAbsent, logitsSelectIdx});
  return {};
}

}  // namespace foothill
