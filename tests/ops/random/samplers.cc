#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "aclnnop/aclnn_apply_top_k_top_p.h"
#include "aclnnop/aclnn_top_k_top_p_sample.h"
#include "harness/call.h"

namespace foothill::test {
namespace {

// A row of logits in falling order. The first `least` tokens must be kept, and only the first
// `most` may be: between them, the rounding of the sums decides.
struct RankedTokens {
  RankedTokens(const Argument& logits, int64_t row, int64_t k, Real p, bool keeps_ties)
      : length(logits.shape[1]), order(length), weights(length) {
    std::vector<double> x(length);
    for (int64_t i = 0; i < length; ++i)
      x[i] = std::fmin(static_cast<double>(logits[row * length + i]), kInf);
    std::iota(order.begin(), order.end(), 0);
    if (keeps_ties) std::ranges::reverse(order);
    std::stable_sort(order.begin(), order.end(), [&](int64_t a, int64_t b) { return x[a] > x[b]; });
    const bool has_k = k >= 1 && k <= length && (keeps_ties || k <= 1024);
    filters = has_k || p < 1;
    int64_t count = has_k ? k : length;
    while (keeps_ties && count < length && x[order[count]] == x[order[count - 1]]) ++count;
    const double greatest = x[order[0]];
    for (int64_t i = 0; i < count; ++i)
      weights[i] = x[order[i]] == greatest ? 1 : std::exp(x[order[i]] - greatest);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    double before = 0;
    for (int64_t i = 0; i < count; before += weights[i++]) {
      const bool is_sure = i == 0 || !(p < 1);
      least += is_sure || before < p * total * (1 - 2e-6) ? 1 : 0;
      most += is_sure || before < p * total * (1 + 2e-6) ? 1 : 0;
    }
  }

  void ExpectFiltered(Argument& out, const Argument& logits, int64_t row) const {
    for (int64_t rank = 0; rank < length; ++rank) {
      const int64_t i = row * length + order[rank];
      const bool kept = rank < least || (rank < most && out.Found(i) != -kInf);
      out.Expect(i, kept ? logits[i] : -kInf);
    }
  }

  int64_t length;
  Shape order;
  std::vector<double> weights;
  bool filters = false;
  int64_t least = 0;
  int64_t most = 0;
};

Argument& TokenLogits(Call& c) {
  Shape shape = c.large() ? Shape{5, 15013} : c.AnyShape(2, 2);
  shape[1] = std::max<int64_t>(shape[1], 1);
  const Distribution data = c.Pick({Uniform(-2, 2), Uniform(-30, 30), OneOf({-1, -0.0, 0, 0.5, 3}),
                                    Mix(Values({-kInf}), Uniform(-3, 3), 0.1)});
  return c.In("logits", c.DType(kFloats), shape, data)
      .WithSpecials()
      .RefusesAllBut(kFloats)
      .RefusesShapes({{4}, {2, 0}, {2, 2, 2}});
}

Argument& TokenCounts(Call& c, const char* name, const Argument& logits) {
  const auto length = static_cast<double>(logits.shape[1]);
  return c
      .In(name, ACL_INT32, {logits.shape[0]},
          OneOf({-1, 0, 0, 1, 2, 5, 50, 1024, 1025, length / 2, length, length + 1}))
      .RefusesAllBut({ACL_INT32})
      .Tied();
}

Argument& TokenShares(Call& c, const char* name, const Argument& logits) {
  return c
      .In(name, c.DType(kFloats), {logits.shape[0]},
          Mix(Uniform(0, 1), OneOf({-1, 0, 0.9, 0.999, 1, 1, 1, 2}), 0.6))
      .WithSpecials()
      .RefusesAllBut(kFloats)
      .Tied();
}

OP_TEST(aclnnApplyTopKTopP) {
  auto& logits = TokenLogits(c);
  auto& p = TokenShares(c, "p", logits).Optional(c.Chance(0.8));
  auto& k = TokenCounts(c, "k", logits).Optional(c.Chance(0.8));
  auto& out = c.Out("out", logits.dtype, logits.shape).RefusesAllBut({logits.dtype});
  if (!c.Run()) return;
  for (int64_t row = 0; row < logits.shape[0]; ++row) {
    RankedTokens(logits, row, k.given ? Modular(k[row]) : 0, p.given ? p[row] : 1, true)
        .ExpectFiltered(out, logits, row);
  }
}

OP_TEST(aclnnTopKTopPSample) {
  auto& logits = TokenLogits(c);
  auto& k = TokenCounts(c, "topK", logits);
  auto& p = TokenShares(c, "topP", logits);
  auto& q = c.In("q", ACL_FLOAT, logits.shape, Uniform(-1, 3)).WithExtremes(Uniform(0, 1e-6));
  q.RefusesAllBut({ACL_FLOAT}).Tied().Optional(c.Chance(0.7));
  auto& eps = c.Value("eps", c.Pick({1e-8, 0.25})).Refuses({-1, kNan});
  const bool filters = c.Flag("isNeedLogits");
  c.Value("topKGuess", c.Pick({32, 0, -1}));
  auto& choices = c.Out("logitsSelectIdx", ACL_INT64, {logits.shape[0]}).RefusesAllBut({ACL_INT64});
  auto& out = c.OutIf(filters, "logitsTopKpSelect", ACL_FLOAT, logits.shape);
  if (!c.Run()) return;
  for (int64_t row = 0; row < logits.shape[0]; ++row) {
    const RankedTokens tokens(logits, row, Modular(k[row]), p[row], false);
    if (filters) tokens.ExpectFiltered(out, logits, row);
    const auto score = [&](int64_t rank) {
      const int64_t place = tokens.filters ? rank : tokens.order[rank];
      return tokens.weights[rank] / (std::fabs(q[row * tokens.length + place]) + eps.value);
    };
    int64_t best = 0;
    // A filter leaves nothing to choose from in a row of -Inf.
    if (q.given && !(tokens.filters && logits[row * tokens.length + tokens.order[0]] == -kInf)) {
      for (int64_t rank = 1; rank < tokens.least; ++rank)
        best = score(rank) > score(best) ? rank : best;
      const int64_t found =
          std::ranges::find(tokens.order, choices.Found(row)) - tokens.order.begin();
      if (found < tokens.most && score(found) >= score(best) * (1 - 1e-5)) best = found;
    }
    choices.Expect(row, tokens.order[best]);
  }
}

}  // namespace
}  // namespace foothill::test
