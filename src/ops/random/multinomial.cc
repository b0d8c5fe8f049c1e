#include "aclnnop/aclnn_multinomial.h"
#include "api/operator.h"
#include "ops/random/key.h"
#include "ops/sorting/sort.h"
#include "plan/functions.h"

namespace foothill {
namespace {

// Gives each category an exponential waiting time, whose rate is its weight. The order of arrival
// is that of drawing without replacement (Efraimidis and Spirakis, 2006).
Status DrawWithoutReplacement(PlanBuilder& plan, const View& weights, const RandomKey& key,
                              const View& out) {
  View scores;
  FOOTHILL_TRY(DrawFractions(plan, key, weights.shape, &scores));
  // This step only checks the weights. Its sample is overwritten.
  plan.Add(Categorical{}, {weights, scores.Narrow(1, 0, 1)}, {out.Narrow(1, 0, 1)});

  Program p(DType::kDouble);
  const Value weight = p.Load(weights);
  const Value time = -Log(p.Load(scores));
  // The ratio could overflow or underflow only for DOUBLE weights.
  const Value score = weights.dtype == DType::kDouble ? Log(weight) - Log(time) : weight / time;
  FOOTHILL_TRY(plan.Map(p, score, scores));
  sorting::AddTopPositions(plan, scores, 1, true, out);
  return {};
}

Status DrawCategories(PlanBuilder& plan, const View& self, int64_t samples, bool replacement,
                      const RandomKey& key, const View& out) {
  FOOTHILL_TRY(CheckRank(self, 1, 2));
  const int last = self.shape.rank - 1;
  const int64_t categories = self.shape[last];
  if (categories == 0 || categories > Categorical::kMostCategories) {
    return Invalid(self.name, " has shape ", self.shape, "; expected a last size in the range 1..",
                   Categorical::kMostCategories);
  }
  if (!replacement && samples > categories) {
    return Invalid("numSamples is ", samples, "; expected at most ", categories,
                   ", the last size of ", self.name, ", since replacement is false");
  }
  Shape shape = self.shape;
  shape.sizes[last] = samples;
  FOOTHILL_TRY(CheckShape(out, shape, "the shape of self with numSamples as its last size"));

  const View weights = last == 0 ? self.Unsqueeze(0) : self;
  const View positions = last == 0 ? out.Unsqueeze(0) : out;
  if (!replacement && samples > 1) return DrawWithoutReplacement(plan, weights, key, positions);
  View fractions;
  FOOTHILL_TRY(DrawFractions(plan, key, positions.shape, &fractions));
  plan.Add(Categorical{}, {weights, fractions}, {positions});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnMultinomial, In(self, kRealTypes), Int(numSamples, 1, INT64_MAX),
                  Bool(replacement), Unsigned(seed), Unsigned(offset),
                  Out(out, DTypeSet{DType::kInt64})) {
  return DrawCategories(plan, self, numSamples, replacement, {seed, offset}, out);
}

FOOTHILL_OPERATOR(aclnnMultinomialTensor, In(self, kRealTypes), Int(numSamples, 1, INT64_MAX),
                  Bool(replacement), In(seed, kKeyTypes), In(offset, kKeyTypes),
                  Unsigned(offsetDelta), Out(out, DTypeSet{DType::kInt64})) {
  return DrawCategories(plan, self, numSamples, replacement, {seed, offset, offsetDelta}, out);
}

}  // namespace foothill
