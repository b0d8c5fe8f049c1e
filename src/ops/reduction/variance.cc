// A variance takes two passes in double, one for the mean and one for the squares of the deviations
// from it. That of a complex number is the sum of those of its parts.

#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_std.h"
#include "aclnnop/aclnn_std_mean_correction.h"
#include "aclnnop/aclnn_var.h"
#include "aclnnop/aclnn_var_mean.h"
#include "api/operator.h"
#include "ops/reduction/reduced_views.h"
#include "plan/complex.h"

namespace foothill {
namespace {

constexpr DTypeSet kSpreadTypes = kRealTypes | kComplexTypes;

struct SpreadArguments {
  const View& self;
  const IntArray& dim;
  int64_t correction;
  bool keep_dim;
};

// Gives the means of a real view in a temporary that broadcasts against it.
Status AddMeans(PlanBuilder& plan, const View& x, Axes axes, View* means) {
  axes.keep = true;
  FOOTHILL_TRY(plan.AddTemporary("the mean", DType::kDouble, KeptShape(x, axes), means));
  Program p(DType::kDouble);
  FOOTHILL_TRY(plan.Reduce(Reduction::Mean(), axes, p, p.Load(x), *means));
  if (x.dtype != DType::kDouble) return {};

  // A sum of doubles is rounded, so equal elements would deviate from their first mean.
  View errors;
  FOOTHILL_TRY(plan.AddTemporary("the mean", DType::kDouble, means->shape, &errors));
  Program q(DType::kDouble);
  const Value element = q.Load(x);
  FOOTHILL_TRY(plan.Reduce(Reduction::Mean(), axes, q, element - q.Load(*means), errors));
  Program r(DType::kDouble);
  const Value error = r.Load(errors);
  return plan.Map(r, r.Load(*means) + Where(Abs(error) < HUGE_VAL, error, 0), *means);
}

// Stores a part of the means, or 0 if there is no such part.
void StoreMeans(PlanBuilder& plan, const View& means, const View& part) {
  if (!means.Given()) return plan.Add(Fill{}, {}, {part});
  plan.Add(Copy{}, {means.Reshape(part.shape).value_or(means)}, {part});
}

double DegreesOfFreedom(const View& self, Axes axes, int64_t correction) {
  if (self.Empty()) return 0;
  const int64_t length = self.shape.Count() / KeptShape(self, axes).Count();
  return std::max(static_cast<double>(length) - static_cast<double>(correction), 0.0);
}

// `spread` gets the variance or, if `takes_root`, the standard deviation.
Status PlanSpread(PlanBuilder& plan, const SpreadArguments& arguments, bool takes_root,
                  const View& spread, const View& mean = kAbsent) {
  const View& self = arguments.self;
  Axes axes = {.keep = arguments.keep_dim};
  FOOTHILL_TRY(ResolveAxes(arguments.dim, self, &axes.bits));
  FOOTHILL_TRY(CheckReducedShape(spread, self, axes));
  if (mean.Given()) {
    FOOTHILL_TRY(CheckReducedShape(mean, self, axes));
    FOOTHILL_TRY(CheckCanStore(self.dtype, mean));
  }

  const View parts[] = {RealPart(self), IsComplex(self) ? ImaginaryPart(self) : kAbsent};
  View means[] = {kAbsent, kAbsent};
  Program p(DType::kDouble);
  Value square = 0;
  for (int i = 0; i < 2 && parts[i].Given(); ++i) {
    FOOTHILL_TRY(AddMeans(plan, parts[i], axes, &means[i]));
    const Value element = p.Load(parts[i]);
    const Value deviation = element - p.Load(means[i]);
    square = i == 0 ? deviation * deviation : square + deviation * deviation;
  }
  View sums;
  FOOTHILL_TRY(plan.AddTemporary(spread.name, DType::kDouble, spread.shape, &sums));
  FOOTHILL_TRY(plan.Reduce(Reduction::Sum(), axes, p, square, sums));

  Program q(DType::kDouble);
  const Value variance = q.Load(sums) / DegreesOfFreedom(self, axes, arguments.correction);
  FOOTHILL_TRY(plan.Map(q, takes_root ? Sqrt(variance) : variance, RealPart(spread)));
  if (IsComplex(spread)) plan.Add(Fill{}, {}, {ImaginaryPart(spread)});
  if (mean.Given()) StoreMeans(plan, means[0], RealPart(mean));
  if (IsComplex(mean)) StoreMeans(plan, means[1], ImaginaryPart(mean));
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnVarCorrection, In(self, kSpreadTypes), Ints(dim), Int(correction),
                  Bool(keepDim), Out(out, kSpreadTypes)) {
  return PlanSpread(plan, {self, dim, correction, keepDim}, false, out);
}

FOOTHILL_OPERATOR(aclnnStd, In(self, kSpreadTypes), Ints(dim), Int(correction), Bool(keepDim),
                  Out(out, kSpreadTypes)) {
  return PlanSpread(plan, {self, dim, correction, keepDim}, true, out);
}

FOOTHILL_OPERATOR(aclnnVarMean, In(self, kSpreadTypes), Ints(dim), Int(correction), Bool(keepDim),
                  Out(var, kSpreadTypes), Out(mean, kSpreadTypes)) {
  return PlanSpread(plan, {self, dim, correction, keepDim}, false, var, mean);
}

FOOTHILL_OPERATOR(aclnnStdMeanCorrection, In(self, kSpreadTypes), Ints(dim), Int(correction),
                  Bool(keepDim), Out(stdOut, kSpreadTypes), Out(meanOut, kSpreadTypes)) {
  return PlanSpread(plan, {self, dim, correction, keepDim}, true, stdOut, meanOut);
}

}  // namespace foothill
