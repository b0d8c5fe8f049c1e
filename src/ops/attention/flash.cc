#include <utility>
#include <vector>

#include "aclnnop/aclnn_flash_attention_score.h"
#include "aclnnop/aclnn_flash_attention_score_grad.h"
#include "api/operator.h"
#include "ops/attention/flash_call.h"

namespace foothill {
namespace {

constexpr DTypeSet kBitTypes = {DType::kUint8};
constexpr DTypeSet kMaskTypes = {DType::kBool, DType::kUint8};
constexpr DTypeSet kStatisticTypes = {DType::kFloat};

// Adds the step, with a temporary for each of the `gradients` that it cannot write itself.
Status AddBackwardStep(PlanBuilder& plan, const Attention& forward, std::vector<View> inputs,
                       const std::vector<View>& gradients) {
  std::vector<View> sums = gradients;
  std::vector<size_t> staged;
  for (size_t i = 0; i < sums.size(); ++i) {
    // Keys or values that serve every batch get a gradient from each.
    const Shape& shape = (i == AttentionBackward::kBiasGradient ? gradients : inputs)[i].shape;
    if (AttentionBackward::CanWrite(sums[i]) && sums[i].shape == shape) continue;
    FOOTHILL_TRY(plan.AddTemporary(gradients[i].name, DType::kFloat, shape, &sums[i]));
    staged.push_back(i);
  }
  plan.Add(AttentionBackward{forward}, std::move(inputs), sums);
  for (const size_t i : staged) {
    if (sums[i].shape == gradients[i].shape) {
      plan.Add(Copy{}, {sums[i]}, {gradients[i]});
    } else {
      Program p(DType::kFloat);
      FOOTHILL_TRY(
          plan.Reduce(Reduction::Sum(), Axes::One(0, true), p, p.Load(sums[i]), gradients[i]));
    }
  }
  return {};
}

struct FlashResults {
  const View& maxima;
  const View& totals;
  const View& attention;
};

struct FlashGradients {
  const View& query;
  const View& key;
  const View& value;
  const View& pse;
};

Status CheckFlashResults(const FlashCall& call, const FlashResults& results) {
  FOOTHILL_TRY(call.CheckStatistic(results.maxima));
  FOOTHILL_TRY(call.CheckStatistic(results.totals));
  return call.CheckResult(results.attention);
}

Status PlanFlash(PlanBuilder& plan, const FlashArguments& arguments, const FlashResults& results) {
  FlashCall call(arguments);
  FOOTHILL_TRY(call.Check());
  FOOTHILL_TRY(CheckFlashResults(call, results));
  if (!call.HasQueries()) return {};
  std::vector<View> inputs;
  const Attention kind = call.Kind(plan);
  FOOTHILL_TRY(call.AddInputs(plan, &inputs));
  plan.Add(kind, std::move(inputs),
           {call.AsQueries(results.attention), call.AsStatistic(results.maxima),
            call.AsStatistic(results.totals)});
  return {};
}

Status PlanFlashGradient(PlanBuilder& plan, const FlashArguments& arguments, const View& dy,
                         const FlashResults& results, const FlashGradients& gradients) {
  const auto& [dq, dk, dv, dpse] = gradients;
  FlashCall call(arguments);
  FOOTHILL_TRY(call.Check());
  FOOTHILL_TRY(call.CheckResult(dy));
  FOOTHILL_TRY(CheckFlashResults(call, results));
  FOOTHILL_TRY(CheckSameShape(dq, arguments.query));
  FOOTHILL_TRY(CheckSameShape(dk, arguments.key));
  FOOTHILL_TRY(CheckSameShape(dv, arguments.value));
  if (!dpse.Empty()) FOOTHILL_TRY(CheckSameShape(dpse, arguments.pse));
  if (!call.HasScores() || dy.Empty()) {
    for (const View* gradient : {&dq, &dk, &dv, &dpse}) plan.Add(Fill{}, {}, {*gradient});
    return {};
  }
  std::vector<View> inputs;
  const Attention kind = call.Kind(plan);
  FOOTHILL_TRY(call.AddInputs(plan, &inputs));
  inputs.insert(
      inputs.end(),
      {call.AsQueries(results.attention), call.AsStatistic(results.maxima).Narrow(4, 0, 1),
       call.AsStatistic(results.totals).Narrow(4, 0, 1), call.AsQueries(dy)});
  return AddBackwardStep(plan, kind, std::move(inputs),
                         {call.AsQueries(dq), call.AsKeys(dk), call.AsKeys(dv),
                          dpse.Empty() ? dpse : call.Grouped(dpse)});
}

}  // namespace

FOOTHILL_OPERATOR(aclnnFlashAttentionScore, In(query, kFloatTypes), In(key, kFloatTypes),
                  In(value, kFloatTypes), In(pse, kFloatTypes, kOptional),
                  In(dropMask, kBitTypes, kOptional),
                  Unsupported(paddingMask, "a padding mask", kKeepsSlot),
                  In(attenMask, kMaskTypes, kOptional), Ignored(prefix), Real(scale),
                  Real(keepProb), Int(preTokens), Int(nextTokens), Int(headNum), Text(inputLayout),
                  Int(innerPrecise, 0, 3), Int(sparseMode), Out(softmaxMax, kStatisticTypes),
                  Out(softmaxSum, kStatisticTypes), Out(softmaxOut, kFloatTypes, kOptional),
                  Out(attentionOut, kFloatTypes)) {
  return PlanFlash(plan,
                   {query, key, value, pse, dropMask, attenMask, scale, keepProb, preTokens,
                    nextTokens, headNum, inputLayout, sparseMode},
                   {softmaxMax, softmaxSum, attentionOut});
}

FOOTHILL_OPERATOR(aclnnFlashAttentionScoreGrad, In(query, kFloatTypes), In(key, kFloatTypes),
                  In(value, kFloatTypes), In(dy, kFloatTypes), In(pse, kFloatTypes, kOptional),
                  In(dropMask, kBitTypes, kOptional),
                  Unsupported(paddingMask, "a padding mask", kKeepsSlot),
                  In(attenMask, kMaskTypes, kOptional), In(softmaxMax, kStatisticTypes),
                  In(softmaxSum, kStatisticTypes), In(softmaxIn, kFloatTypes, kOptional),
                  In(attentionIn, kFloatTypes), Ignored(prefix), Real(scale), Real(keepProb),
                  Int(preTokens), Int(nextTokens), Int(headNum), Text(inputLayout),
                  Int(innerPrecise, 0, 3), Int(sparseMode), Out(dq, kFloatTypes),
                  Out(dk, kFloatTypes), Out(dv, kFloatTypes), Out(dpse, kFloatTypes, kOptional)) {
  return PlanFlashGradient(plan,
                           {query, key, value, pse, dropMask, attenMask, scale, keepProb, preTokens,
                            nextTokens, headNum, inputLayout, sparseMode},
                           dy, {softmaxMax, softmaxSum, attentionIn}, {dq, dk, dv, dpse});
}

FOOTHILL_OPERATOR(aclnnFlashAttentionVarLenScore, In(query, kFloatTypes), In(key, kFloatTypes),
                  In(value, kFloatTypes), In(pse, kFloatTypes, kOptional),
                  In(dropMask, kBitTypes, kOptional),
                  Unsupported(paddingMask, "a padding mask", kKeepsSlot),
                  In(attenMask, kMaskTypes, kOptional), Ignored(prefix), Ints(actualSeqQLen),
                  Ints(actualSeqKvLen), Real(scale), Real(keepProb), Int(preTokens),
                  Int(nextTokens), Int(headNum), Text(inputLayout), Int(innerPrecise, 0, 3),
                  Int(sparseMode), Out(softmaxMax, kStatisticTypes),
                  Out(softmaxSum, kStatisticTypes), Out(softmaxOut, kFloatTypes, kOptional),
                  Out(attentionOut, kFloatTypes)) {
  return PlanFlash(plan,
                   {query, key, value, pse, dropMask, attenMask, scale, keepProb, preTokens,
                    nextTokens, headNum, inputLayout, sparseMode, &actualSeqQLen, &actualSeqKvLen},
                   {softmaxMax, softmaxSum, attentionOut});
}

FOOTHILL_OPERATOR(aclnnFlashAttentionUnpaddingScoreGrad, In(query, kFloatTypes),
                  In(key, kFloatTypes), In(value, kFloatTypes), In(dy, kFloatTypes),
                  In(pse, kFloatTypes, kOptional), In(dropMask, kBitTypes, kOptional),
                  Unsupported(paddingMask, "a padding mask", kKeepsSlot),
                  In(attenMask, kMaskTypes, kOptional), In(softmaxMax, kStatisticTypes),
                  In(softmaxSum, kStatisticTypes), In(softmaxIn, kFloatTypes, kOptional),
                  In(attentionIn, kFloatTypes), Ignored(prefix), Ints(actualSeqQLen),
                  Ints(actualSeqKvLen), Real(scale), Real(keepProb), Int(preTokens),
                  Int(nextTokens), Int(headNum), Text(inputLayout), Int(innerPrecise, 0, 3),
                  Int(sparseMode), Out(dq, kFloatTypes), Out(dk, kFloatTypes), Out(dv, kFloatTypes),
                  Out(dpse, kFloatTypes, kOptional)) {
  return PlanFlashGradient(
      plan,
      {query, key, value, pse, dropMask, attenMask, scale, keepProb, preTokens, nextTokens, headNum,
       inputLayout, sparseMode, &actualSeqQLen, &actualSeqKvLen},
      dy, {softmaxMax, softmaxSum, attentionIn}, {dq, dk, dv, dpse});
}

}  // namespace foothill
