#include <cstring>
#include <span>

#include "aclnnop/aclnn_fused_infer_attention_score_v2.h"
#include "api/operator.h"
#include "ops/matmul/factors.h"

namespace foothill {
namespace {

constexpr const char* kPaged = "paged attention";
constexpr const char* kPrefix = "a shared prefix";
constexpr const char* kQuantised = "quantised attention";
constexpr const char* kRagged = "sequences of unequal length";

// A tensor of queries, keys or values: (batch, position, head, element).
Status CheckHeads(const char* name, std::span<const View> list) {
  if (list.size() != 1) return Invalid(name, " has ", list.size(), " tensors; expected 1");
  FOOTHILL_TRY(CheckRank(list[0], 4, 4));
  if (list[0].shape[3] <= Attention::kMaxWidth) return {};
  return Invalid(name, " has shape ", list[0].shape, "; expected a last axis of at most ",
                 Attention::kMaxWidth);
}

Status CheckHeadCounts(const View& q, const View& k, int64_t heads, int64_t key_heads) {
  if (heads != q.shape[2]) {
    return Invalid("numHeads is ", heads, "; expected ", q.shape[2], ", since query has shape ",
                   q.shape);
  }
  if ((key_heads == 0 ? heads : key_heads) != k.shape[2]) {
    return Invalid("numKvHeads is ", key_heads, "; expected ", k.shape[2], ", since key has shape ",
                   k.shape);
  }
  if (heads == 0 || (k.shape[2] > 0 && heads % k.shape[2] == 0)) return {};
  return Invalid("numKvHeads is ", key_heads, "; expected a divisor of numHeads, ", heads);
}

Status PlanAttention(PlanBuilder& plan, const View& q, const View& k, const View& v,
                     const View& shift, double scale, const View& out) {
  const int64_t batches = q.shape[0];
  const int64_t queries = q.shape[1];
  const int64_t heads = q.shape[2];
  const int64_t keys = k.shape[1];
  const int64_t key_heads = k.shape[2];
  FOOTHILL_TRY(CheckShape(k, Shape::Of({batches, keys, key_heads, q.shape[3]}), "to match query"));
  FOOTHILL_TRY(CheckShape(v, Shape::Of({batches, keys, key_heads, v.shape[3]}), "to match key"));
  FOOTHILL_TRY(CheckShape(out, Shape::Of({batches, queries, heads, v.shape[3]}),
                          "to match query and value"));
  const Shape scores = Shape::Of({batches, heads, queries, keys});
  if (shift.Given() && shift.shape != Shape::Of({1, heads, queries, keys})) {
    FOOTHILL_TRY(CheckShape(shift, scores, "the shape of the scores, or that for one batch"));
  }
  if (out.Empty()) return {};

  // A single query's heads are as good as several queries of one head.
  const auto grouped = [&](const View& by_head) {
    const View view = SplitInParts(by_head, 1, key_heads);
    return queries == 1 ? view.Transpose(2, 3) : view;
  };
  plan.Add(Attention{static_cast<float>(scale)},
           {grouped(q.Transpose(1, 2)), k.Transpose(1, 2), v.Transpose(1, 2),
            shift.Given() ? grouped(shift.BroadcastTo(scores)) : shift, kAbsent, kAbsent, kAbsent},
           {grouped(out.Transpose(1, 2)), kAbsent, kAbsent});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnFusedInferAttentionScoreV2, In(query, kFloatTypes), InList(key, kFloatTypes),
                  InList(value, kFloatTypes), In(pseShift, kFloatTypes, kOptional),
                  Unsupported(attenMask, "a boolean mask"), Unsupported(seqLenQ, kRagged),
                  Unsupported(seqLenKv, kRagged), Unsupported(deqScale1, kQuantised),
                  Unsupported(quantScale1, kQuantised), Unsupported(deqScale2, kQuantised),
                  Unsupported(quantScale2, kQuantised), Unsupported(quantOffset2, kQuantised),
                  Unsupported(antiquantScale, kQuantised), Unsupported(antiquantOffset, kQuantised),
                  Unsupported(blockTable, kPaged), Unsupported(qPadSize, "left padding"),
                  Unsupported(kvPadSize, "left padding"), Unsupported(kAntiquantScale, kQuantised),
                  Unsupported(kAntiquantOffset, kQuantised),
                  Unsupported(vAntiquantScale, kQuantised),
                  Unsupported(vAntiquantOffset, kQuantised), Unsupported(kSharedPrefix, kPrefix),
                  Unsupported(vSharedPrefix, kPrefix), Unsupported(sharedPrefixLen, kPrefix),
                  Int(numHeads), Real(scale), Ignored(preTokens), Ignored(nextTokens), Text(layout),
                  Int(numKvHeads), Unsupported(sparseMode, "built-in masks"),
                  Int(innerPrecise, 0, 3), Unsupported(blockSize, kPaged),
                  Unsupported(antiquantMode, kQuantised),
                  Unsupported(lseFlag, "the log-sum-exp output"),
                  Unsupported(kAntiquantMode, kQuantised), Unsupported(vAntiquantMode, kQuantised),
                  Out(out, kFloatTypes), Ignored(lse)) {
  if (std::strcmp(layout, "BSND") != 0) {
    return Invalid("layout is \"", layout, "\"; expected \"BSND\"");
  }
  FOOTHILL_TRY(CheckHeads("query", {&query, 1}));
  FOOTHILL_TRY(CheckHeads("key", key));
  FOOTHILL_TRY(CheckHeads("value", value));
  FOOTHILL_TRY(CheckHeadCounts(query, key[0], numHeads, numKvHeads));
  return PlanAttention(plan, query, key[0], value[0], pseShift, scale, out);
}

}  // namespace foothill
