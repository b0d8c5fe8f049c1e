// The formulas of a normalisation of floats and of its gradient, for the walk of runs.h.

#include <cfloat>
#include <cmath>

#include "cuda/steps/normalize/runs.h"

namespace foothill::cuda {
namespace {

using Inputs = std::array<Quad, kRunOperands - 1>;

// A value for each run, in row-major order.
struct PerRun : Numbers {
  PerRun(const Job& job, const View& view)
      : Numbers(job, view), locate(view.shape, kEveryAxis, {view}) {}

  FOOTHILL_DEVICE float Get(int64_t run) const {
    return Exists() ? Read<float>(locate(run)[0]) : 0;
  }
  FOOTHILL_DEVICE void Set(double value, int64_t run) const {
    if (Exists()) Write(value, locate(run)[0]);
  }

  BasicLocator<1> locate;
};

// The operands are x, the weight, the bias and y. The sums are those of the deviations from the
// run's first element and of their squares, so a large mean does not cancel. Results are computed
// in float, with the mean in two parts, unless an intermediate could leave its range.
struct Forward {
  static constexpr int kSummed = 1;
  using Origin = double;

  struct Moments {
    double mean;
    double variance;
    double rstd;
  };
  struct Factors {
    double mean;
    double rstd;
    float high;
    float low;
    float scale;  // 0 if floats would not do
  };

  FOOTHILL_DEVICE Origin Open(const Runs& runs, int64_t /*run*/, const RunOffsets& offsets) const {
    const float first = centres ? runs.Place({offsets, 1}, 0).Read()[0] : 0;
    return std::fabs(first) < HUGE_VALF ? first : 0;
  }

  FOOTHILL_DEVICE void Add(const Runs& /*runs*/, Origin origin, const Inputs& inputs, int count,
                           TwoSums& sums) const {
    FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) {
      const double deviation = i < count ? inputs[0][i] - origin : 0;
      sums = {sums.first + deviation, std::fma(deviation, deviation, sums.second)};
    }
  }

  FOOTHILL_DEVICE Moments MomentsOf(const Runs& runs, Origin origin, const TwoSums& sums) const {
    const double shift = centres ? sums.first / runs.length : 0;
    const double excess = sums.second / runs.length - shift * shift;
    const double variance = excess < 0 ? 0 : excess;
    return {origin + shift, variance, 1 / std::sqrt(variance + eps)};
  }

  FOOTHILL_DEVICE Factors Finish(const Runs& runs, Origin origin, const TwoSums& sums) const {
    const Moments its = MomentsOf(runs, origin, sums);
    const auto high = static_cast<float>(its.mean);
    const bool is_moderate = its.rstd > 0x1p-60 && its.rstd < 0x1p60;
    return {its.mean, its.rstd, high, static_cast<float>(its.mean - high),
            is_moderate ? static_cast<float>(its.rstd) : 0};
  }

  FOOTHILL_DEVICE Quad Emit(const Runs& runs, const Factors& factors, const Inputs& inputs) const {
    Quad y;
    FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) {
      const float weight = runs.operands[1].Exists() ? inputs[1][i] : 1;
      const float bias = runs.operands[2].Exists() ? inputs[2][i] : -0.0F;
      const float deviation = (inputs[0][i] - factors.high) - factors.low;
      const float z = deviation * factors.scale;
      y[i] = std::fma(z, weight, bias);
      if (factors.scale == 0 || (std::fabs(z) < FLT_MIN && deviation != 0)) {
        y[i] = static_cast<float>((inputs[0][i] - factors.mean) * factors.rstd * weight + bias);
      }
    }
    return y;
  }

  FOOTHILL_DEVICE void Report(const Runs& runs, int64_t run, Origin origin,
                              const TwoSums& sums) const {
    const Moments its = MomentsOf(runs, origin, sums);
    means.Set(its.mean, run);
    rstds.Set(its.rstd, run);
    variances.Set(its.variance, run);
  }

  bool centres;
  double eps;
  PerRun means;
  PerRun rstds;
  PerRun variances;
};

// The operands are x, the gradient of y, the weight and the gradient of x. With z = (x - mean) rstd
// and g = dy weight, the sums are those of g and of g z. A run's one weight stays out of them, so
// that they are also the gradients of the bias and of the weight.
struct Backward {
  static constexpr int kSummed = 3;

  struct Origin {
    float mean;
    float rstd;
  };
  struct Factors {
    Origin origin;
    float shift;
    float slope;
  };

  FOOTHILL_DEVICE Origin Open(const Runs& /*runs*/, int64_t run, const RunOffsets& /*at*/) const {
    return {means.Get(run), rstds.Get(run)};
  }

  FOOTHILL_DEVICE float Term(const Runs& runs, const Inputs& inputs, int i) const {
    return runs.operands[2].Exists() && !one_weight ? inputs[1][i] * inputs[2][i] : inputs[1][i];
  }

  FOOTHILL_DEVICE void Add(const Runs& runs, const Origin& origin, const Inputs& inputs, int count,
                           TwoSums& sums) const {
    float terms = 0;
    float products = 0;
    FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) {
      if (i >= count) break;
      const float g = Term(runs, inputs, i);
      terms += g;
      products = std::fma(g, (inputs[0][i] - origin.mean) * origin.rstd, products);
    }
    sums = sums + TwoSums{terms, products};
  }

  FOOTHILL_DEVICE Factors Finish(const Runs& runs, const Origin& origin,
                                 const TwoSums& sums) const {
    return {origin, means.Exists() ? static_cast<float>(sums.first / runs.length) : 0,
            static_cast<float>(sums.second / runs.length)};
  }

  FOOTHILL_DEVICE Quad Emit(const Runs& runs, const Factors& factors, const Inputs& inputs) const {
    const auto [mean, rstd] = factors.origin;
    Quad gradient;
    FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) {
      const float z = (inputs[0][i] - mean) * rstd;
      const float scale = runs.operands[2].Exists() && one_weight ? rstd * inputs[2][i] : rstd;
      gradient[i] = std::fma(-z, factors.slope, Term(runs, inputs, i) - factors.shift) * scale;
    }
    return gradient;
  }

  FOOTHILL_DEVICE void Report(const Runs& /*runs*/, int64_t run, const Origin& /*origin*/,
                              const TwoSums& sums) const {
    of_weights.Set(sums.second, run);
    of_biases.Set(sums.first, run);
  }

  bool one_weight;
  PerRun means;
  PerRun rstds;
  PerRun of_weights;
  PerRun of_biases;
};

}  // namespace

bool HasKernel(const Step& step, const Normalize& normalize) {
  if (step.inputs.size() > 3) return false;
  const RunAxes axes(step.inputs[0], normalize);
  return axes.fits && SuitsRuns(step, axes.Arrange(step.inputs[0]), axes.first);
}

bool HasKernel(const Step& step, const NormalizeBackward& kind) {
  const bool sums_over_runs =
      !kind.one_weight_per_run && !(step.outputs[1].Empty() && step.outputs[2].Empty());
  return kind.coupled == 1 && !sums_over_runs && SuitsRuns(step, step.inputs[1], kind.first_axis);
}

void Run(const Job& job, const Normalize& normalize) {
  const std::vector<View>& in = job.step.inputs;
  const std::vector<View>& out = job.step.outputs;
  const RunAxes axes(in[0], normalize);
  const Runs runs(
      job, {axes.Arrange(in[0]), axes.Arrange(in[1]), axes.Arrange(in[2]), axes.Arrange(out[0])},
      axes.first);
  StartRuns(job, runs,
            Forward{normalize.centres,
                    normalize.eps,
                    {job, out[1]},
                    {job, out[2]},
                    {job, out.size() > 3 ? out[3] : kAbsent}});
}

void Run(const Job& job, const NormalizeBackward& kind) {
  const std::vector<View>& in = job.step.inputs;
  const std::vector<View>& out = job.step.outputs;
  StartRuns(
      job, Runs(job, {in[1], in[0], in[4], out[0]}, kind.first_axis),
      Backward{kind.one_weight_per_run, {job, in[2]}, {job, in[3]}, {job, out[1]}, {job, out[2]}});
}

}  // namespace foothill::cuda
