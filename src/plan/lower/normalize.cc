// Reduce steps find each run's mean and variance in double, and a Map then writes the results. The
// mean has two parts, the second being the mean of what the first leaves, so that the variance is
// accurate however large the mean is.
//
// No intermediate of floats leaves the range of double. If an operand is DOUBLE, each run is first
// scaled by a power of two that brings its largest element near 1, and the other factors are taken
// apart into fractions and exponents.

#include <algorithm>
#include <cmath>

#include "plan/lower/lower.h"

namespace foothill {
namespace {

class NormalizeLowering {
 public:
  // A run is all the axes of x from `first` on.
  NormalizeLowering(PlanBuilder& plan, const Normalize& normalize, const View& x, int first,
                    bool scales)
      : plan_(plan),
        normalize_(normalize),
        x_(x),
        axes_{~uint32_t{0} << first, true},
        runs_(x.shape),
        scales_(scales) {
    std::fill(runs_.sizes.begin() + first, runs_.sizes.begin() + runs_.rank, 1);
  }

  Status Measure() {
    if (scales_) {
      View largest;
      Program sizes(DType::kDouble);
      FOOTHILL_TRY(AddReduce(Reduction::Max(), sizes, Abs(sizes.Load(x_)), &largest));
      Program p(DType::kDouble);
      FOOTHILL_TRY(AddStatistic(&down_));
      FOOTHILL_TRY(plan_.Map(p, -Exponent(p.Load(largest)), down_));
    }
    for (; normalize_.centres && mean_parts_ < 2; ++mean_parts_) {
      Program p(DType::kDouble);
      FOOTHILL_TRY(AddReduce(Reduction::Mean(), p, Deviation(p), &mean_[mean_parts_]));
    }
    Program p(DType::kDouble);
    const Value deviation = Deviation(p);
    FOOTHILL_TRY(AddReduce(Reduction::Mean(), p, deviation * deviation, &variance_));
    return AddRstd(variance_);
  }

  Status WriteResults(const View& weight, const View& bias, const View& y) {
    if (y.Empty()) return {};
    Program p(DType::kDouble);
    if (scales_ && !normalize_.centres) {
      // Here the error is relative to each result, even if x rstd alone would underflow.
      const auto [x, x_exponent] = Split(p.Load(x_));
      Value product = x * p.Load(rstd_);
      Value exponent = x_exponent + p.Load(rstd_exponent_);
      if (!weight.Empty()) {
        const auto [w, w_exponent] = Split(p.Load(weight));
        product = product * w;
        exponent = exponent + w_exponent;
      }
      product = Ldexp(product, exponent);
      return plan_.Map(p, bias.Empty() ? product : product + p.Load(bias), y);
    }
    Value z = Deviation(p) * p.Load(rstd_);
    if (scales_) z = Ldexp(z, p.Load(up_));
    if (weight.Empty()) return plan_.Map(p, bias.Empty() ? z : z + p.Load(bias), y);
    const Value w = p.Load(weight);
    if (bias.Empty()) return plan_.Map(p, z * w, y);
    const Value b = p.Load(bias);
    if (!scales_) return plan_.Map(p, z * w + b, y);
    // The product alone may overflow or be subnormal.
    const Value exponent = Exponent(Maximum(Abs(w), Abs(b)));
    const Value down = -exponent;
    return plan_.Map(p, Ldexp(z * Ldexp(w, down) + Ldexp(b, down), exponent), y);
  }

  Status WriteMean(const View& out) {
    if (out.Empty()) return {};
    const View parts[] = {ShapedAs(mean_[0], out), ShapedAs(mean_[1], out), ShapedAs(down_, out)};
    Program p(DType::kDouble);
    const Value first = p.Load(parts[0]);
    // An infinite first part leaves NaN as the second.
    const Value mean = Where(Abs(first) < HUGE_VAL, first + p.Load(parts[1]), first);
    return plan_.Map(p, scales_ ? Ldexp(mean, -p.Load(parts[2])) : mean, out);
  }

  Status WriteRstd(const View& out) {
    if (out.Empty()) return {};
    const View parts[] = {ShapedAs(rstd_, out), ShapedAs(rstd_exponent_, out)};
    Program p(DType::kDouble);
    const Value rstd = p.Load(parts[0]);
    return plan_.Map(p, scales_ ? Ldexp(rstd, p.Load(parts[1])) : rstd, out);
  }

  Status WriteVariance(const View& out) {
    if (out.Empty()) return {};
    const View parts[] = {ShapedAs(variance_, out), ShapedAs(down_, out)};
    Program p(DType::kDouble);
    const Value variance = p.Load(parts[0]);
    return plan_.Map(p, scales_ ? Ldexp(variance, p.Load(parts[1]) * -2) : variance, out);
  }

 private:
  // A fraction from 1 to 2, and an exponent.
  static std::pair<Value, Value> Split(const Value& value) {
    const Value exponent = Exponent(value);
    return {Ldexp(value, -exponent), exponent};
  }

  // A statistic that is not in use stays as it is.
  static View ShapedAs(const View& statistic, const View& out) {
    return statistic.Reshape(out.shape).value_or(statistic);
  }

  Status AddStatistic(View* view) {
    return plan_.AddTemporary(x_.name, DType::kDouble, runs_, view);
  }

  Status AddReduce(const Reduction& reduction, const Program& p, const Value& term,
                   View* statistic) {
    FOOTHILL_TRY(AddStatistic(statistic));
    return plan_.Reduce(reduction, axes_, p, term, *statistic);
  }

  // The scaled element, less as much of the mean as is known.
  Value Deviation(Program& p) const {
    Value value = p.Load(x_);
    if (scales_) value = Ldexp(value, p.Load(down_));
    for (int i = 0; i < mean_parts_; ++i) value = value - p.Load(mean_[i]);
    return value;
  }

  Status AddRstd(const View& scaled_variance) {
    const double eps = normalize_.eps;
    Program p(DType::kDouble);
    const Value variance = p.Load(scaled_variance);
    FOOTHILL_TRY(AddStatistic(&rstd_));
    if (!scales_) return plan_.Map(p, 1 / Sqrt(variance + eps), rstd_);

    // The two terms are scaled so that the larger is near 1.
    constexpr int kBeyondAnyRoot = 1400;
    const int for_eps = eps != 0 && std::isfinite(eps) ? -std::ilogb(eps) / 2 : kBeyondAnyRoot;
    const Value down = p.Load(down_);
    const Value exponent =
        Where(variance == 0, for_eps, Minimum(down - Exponent(Sqrt(variance)), for_eps));
    const Value up = exponent - down;
    const Value rstd = 1 / Sqrt(Ldexp(variance, up * 2) + Ldexp(eps, exponent * 2));
    FOOTHILL_TRY(AddStatistic(&rstd_exponent_));
    FOOTHILL_TRY(AddStatistic(&up_));
    return plan_.Map(p, {rstd, exponent, up}, {rstd_, rstd_exponent_, up_});
  }

  PlanBuilder& plan_;
  const Normalize& normalize_;
  View x_;
  Axes axes_;
  Shape runs_;
  bool scales_;

  // These hold a double for each run.
  View down_;     // the exponent of the elements' scale
  View mean_[2];  // of the scaled elements
  int mean_parts_ = 0;
  View variance_;  // of the scaled elements
  View rstd_;      // but for a power of two, whose exponent is next
  View rstd_exponent_;
  View up_;  // that exponent, for scaled elements
};

// For an x that has no room for another axis. Its axes from `first` on are merged in a copy.
Status AddMerged(const Step& step, const Normalize& normalize, int first, PlanBuilder& plan) {
  const View& y = step.outputs[0];
  Shape merged = y.shape;
  for (; merged.rank > first + 1; merged = merged.Without(first + 1))
    merged.sizes[first] *= merged[first + 1];
  View x;
  View staged;
  FOOTHILL_TRY(plan.AddCopy(step.inputs[0], step.inputs[0].dtype, &x));
  FOOTHILL_TRY(plan.AddTemporary(y.name, y.dtype, y.shape, &staged));
  std::vector<View> outputs = step.outputs;
  outputs[0] = *staged.Reshape(merged);
  plan.Add(normalize, {*x.Reshape(merged), step.inputs[1], step.inputs[2]}, outputs);
  plan.Add(Copy{}, {staged}, {y});
  return {};
}

}  // namespace

Status Lower(const Step& step, const Normalize& normalize, PlanBuilder& plan) {
  const RunAxes axes(step.inputs[0], normalize);
  if (!axes.fits) return AddMerged(step, normalize, axes.first, plan);
  const auto arrange = [&](const View& view) { return axes.Arrange(view); };
  if (step.inputs.size() > 3) {
    const View operands[] = {step.inputs[0], arrange(step.inputs[2]), arrange(step.inputs[3]),
                             arrange(step.inputs[4])};
    const auto& [x, bias, mean, rstd] = operands;
    Program p(ComputeTypeOf(rstd.dtype));
    const Value z = (p.Load(x) - p.Load(mean)) * p.Load(rstd);
    return plan.Map(p, bias.Empty() ? z : z + p.Load(bias), step.outputs[0]);
  }

  const auto is_double = [](const View& view) { return view.dtype == DType::kDouble; };
  NormalizeLowering lowering(plan, normalize, arrange(step.inputs[0]), axes.first,
                             std::ranges::any_of(step.inputs, is_double));
  FOOTHILL_TRY(lowering.Measure());
  FOOTHILL_TRY(lowering.WriteResults(arrange(step.inputs[1]), arrange(step.inputs[2]),
                                     arrange(step.outputs[0])));
  FOOTHILL_TRY(lowering.WriteMean(step.outputs[1]));
  FOOTHILL_TRY(lowering.WriteRstd(step.outputs[2]));
  return step.outputs.size() > 3 ? lowering.WriteVariance(step.outputs[3]) : Status();
}

}  // namespace foothill
