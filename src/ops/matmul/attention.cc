#include <cstring>
#include <initializer_list>
#include <span>

#include "aclnnop/aclnn_fused_infer_attention_score_v2.h"
#include "api/catalog.h"
#include "api/entry.h"
#include "ops/matmul/factors.h"
#include "plan/checks.h"

namespace foothill {
namespace {

// A parameter that must be null, 0 or false.
struct AttentionOption {
  const char* name;
  bool is_set;
  const char* feature;
};

Status CheckUnset(std::initializer_list<AttentionOption> options) {
  for (const AttentionOption& option : options) {
    if (!option.is_set) continue;
    return Invalid(option.name, " is set; expected null or 0, since there is no support for ",
                   option.feature);
  }
  return {};
}

// A tensor of queries, keys or values: (batch, position, head, element).
Status CheckHeads(const char* name, std::span<const View> list) {
  if (list.size() != 1) return Invalid(name, " has ", list.size(), " tensors; expected 1");
  FOOTHILL_TRY(CheckRankIn(list[0], 4, 4));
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

Status PlanAttention(Plan& plan, const View& q, const View& k, const View& v, const View& shift,
                     double scale, const View& out) {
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
            shift.Given() ? grouped(shift.BroadcastTo(scores)) : shift},
           {grouped(out.Transpose(1, 2))});
  return {};
}

}  // namespace
}  // namespace foothill

using namespace foothill;

aclnnStatus aclnnFusedInferAttentionScoreV2GetWorkspaceSize(
    const aclTensor* query, const aclTensorList* key, const aclTensorList* value,
    const aclTensor* pseShift, const aclTensor* attenMask, const aclIntArray* seqLenQ,
    const aclIntArray* seqLenKv, const aclTensor* deqScale1, const aclTensor* quantScale1,
    const aclTensor* deqScale2, const aclTensor* quantScale2, const aclTensor* quantOffset2,
    const aclTensor* antiquantScale, const aclTensor* antiquantOffset, const aclTensor* blockTable,
    const aclTensor* qPadSize, const aclTensor* kvPadSize, const aclTensor* kAntiquantScale,
    const aclTensor* kAntiquantOffset, const aclTensor* vAntiquantScale,
    const aclTensor* vAntiquantOffset, const aclTensor* kSharedPrefix,
    const aclTensor* vSharedPrefix, const aclIntArray* sharedPrefixLen, int64_t numHeads,
    double scale, int64_t /*preTokens*/, int64_t /*nextTokens*/, const char* layout,
    int64_t numKvHeads, int64_t sparseMode, int64_t innerPrecise, int64_t blockSize,
    int64_t antiquantMode, bool lseFlag, int64_t kAntiquantMode, int64_t vAntiquantMode,
    aclTensor* out, aclTensor* /*lse*/, uint64_t* workspaceSize, aclOpExecutor** executor) {
  const auto check_options = [&] {
    constexpr const char* kPaged = "paged attention";
    constexpr const char* kPrefix = "a shared prefix";
    constexpr const char* kQuantised = "quantised attention";
    constexpr const char* kRagged = "sequences of unequal length";
    FOOTHILL_TRY(CheckNotNull("layout", layout, ACLNN_ERR_PARAM_NULLPTR));
    if (std::strcmp(layout, "BSND") != 0) {
      return Invalid("layout is \"", layout, "\"; expected \"BSND\"");
    }
    if (innerPrecise < 0 || innerPrecise > 3) {
      return Invalid("innerPrecise is ", innerPrecise, "; expected 0, 1, 2 or 3");
    }
    return CheckUnset({{"attenMask", attenMask != nullptr, "a boolean mask"},
                       {"seqLenQ", seqLenQ != nullptr, kRagged},
                       {"seqLenKv", seqLenKv != nullptr, kRagged},
                       {"deqScale1", deqScale1 != nullptr, kQuantised},
                       {"quantScale1", quantScale1 != nullptr, kQuantised},
                       {"deqScale2", deqScale2 != nullptr, kQuantised},
                       {"quantScale2", quantScale2 != nullptr, kQuantised},
                       {"quantOffset2", quantOffset2 != nullptr, kQuantised},
                       {"antiquantScale", antiquantScale != nullptr, kQuantised},
                       {"antiquantOffset", antiquantOffset != nullptr, kQuantised},
                       {"blockTable", blockTable != nullptr, kPaged},
                       {"qPadSize", qPadSize != nullptr, "left padding"},
                       {"kvPadSize", kvPadSize != nullptr, "left padding"},
                       {"kAntiquantScale", kAntiquantScale != nullptr, kQuantised},
                       {"kAntiquantOffset", kAntiquantOffset != nullptr, kQuantised},
                       {"vAntiquantScale", vAntiquantScale != nullptr, kQuantised},
                       {"vAntiquantOffset", vAntiquantOffset != nullptr, kQuantised},
                       {"kSharedPrefix", kSharedPrefix != nullptr, kPrefix},
                       {"vSharedPrefix", vSharedPrefix != nullptr, kPrefix},
                       {"sharedPrefixLen", sharedPrefixLen != nullptr, kPrefix},
                       {"sparseMode", sparseMode != 0, "built-in masks"},
                       {"blockSize", blockSize != 0, kPaged},
                       {"antiquantMode", antiquantMode != 0, kQuantised},
                       {"lseFlag", lseFlag, "the log-sum-exp output"},
                       {"kAntiquantMode", kAntiquantMode != 0, kQuantised},
                       {"vAntiquantMode", vAntiquantMode != 0, kQuantised}});
  };
  return PhaseOne("aclnnFusedInferAttentionScoreV2",
                  {In("query", query, kFloatTypes), InList("key", key, kFloatTypes),
                   InList("value", value, kFloatTypes),
                   In("pseShift", pseShift, kFloatTypes).Optional(), Out("out", out, kFloatTypes)},
                  workspaceSize, executor,
                  [&](Plan& plan, const View& q, std::span<const View> k, std::span<const View> v,
                      const View& shift, const View& y) {
                    FOOTHILL_TRY(check_options());
                    FOOTHILL_TRY(CheckHeads("query", {&q, 1}));
                    FOOTHILL_TRY(CheckHeads("key", k));
                    FOOTHILL_TRY(CheckHeads("value", v));
                    FOOTHILL_TRY(CheckHeadCounts(q, k[0], numHeads, numKvHeads));
                    return PlanAttention(plan, q, k[0], v[0], shift, scale, y);
                  });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnFusedInferAttentionScoreV2, kFloatTypes)
