#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "harness/call.h"
#include "harness/extremes.h"

// The reference for the gradients of y = (x - mean) rstd weight + bias.
namespace foothill::test {

// A sum, and that of its terms' magnitudes.
struct SumWithSize {
  void Add(Real term) {
    value += term;
    size += std::fabs(term);
  }

  Real value = 0;
  Real size = 0;
};

// Within so many roundings of `size` in the type that is computed in, and then rounded.
inline void ExpectRoundings(Argument& out, int64_t i, Real right, double roundings, Real size) {
  if (!std::isfinite(right)) return out.Expect(i, right);
  const double unit = out.dtype == ACL_DOUBLE ? 0x1p-53 : 0x1p-24;
  out.ExpectUlps(i, right, 0.51,
                 static_cast<double>(roundings * unit * size) + SubnormalSlack(out.dtype, right));
}

struct NormGradients {
  using Place = std::function<int64_t(int64_t element)>;

  static Argument& DeclareGradient(Call& c, const Shape& shape, const char* name = "gradOutput") {
    return c.In(name, c.DType(kReals), shape, Uniform(-2, 3))
        .WithSpecials(OneOf({kNan, 0}))
        .WithExtremes(ExtremeFactors())
        .RefusesDTypes({ACL_INT32});
  }

  // For a tensor that keeps these values in extreme calls, since no intermediate may overflow.
  static Argument& DeclareModerate(Call& c, const char* name, const Shape& shape, double low,
                                   double high) {
    const Distribution data = Uniform(low, high);
    return c.In(name, c.DType(kReals), shape, data).WithExtremes(data);
  }

  // The statistics are constants unless they `were_measured`.
  void Expect(Argument& dx, Argument& dweight, Argument& dbias, bool were_measured) const {
    const auto z = [&](int64_t i) { return (x[i] - mean[run_of(i)]) * rstd[run_of(i)]; };
    const auto g = [&](int64_t i) { return weight.given ? dy[i] * weight[factor_of(i)] : dy[i]; };
    std::vector<SumWithSize> shifts(mean.size()), slopes(mean.size());
    std::vector<SumWithSize> weights(weight.count()), biases(weight.count());
    for (int64_t i = 0, count = x.count(); i < count; ++i) {
      weights[factor_of(i)].Add(dy[i] * z(i));
      biases[factor_of(i)].Add(dy[i]);
      if (!were_measured) continue;
      const Real length = static_cast<Real>(count) / static_cast<Real>(mean.size());
      if (centres) shifts[run_of(i)].Add(g(i) / length);
      slopes[run_of(i)].Add(g(i) * z(i) / length);
    }
    for (int64_t i = 0, count = dx.wanted ? x.count() : 0; i < count; ++i) {
      const int64_t run = run_of(i);
      const Real size = std::fabs(g(i)) + shifts[run].size + std::fabs(z(i)) * slopes[run].size;
      ExpectRoundings(dx, i, (g(i) - shifts[run].value - z(i) * slopes[run].value) * rstd[run], 48,
                      size * rstd[run]);
    }
    for (int64_t i = 0; i < weight.count(); ++i) {
      if (dweight.wanted) ExpectRoundings(dweight, i, weights[i].value, 80, weights[i].size);
      if (dbias.wanted) ExpectRoundings(dbias, i, biases[i].value, 80, biases[i].size);
    }
  }

  const Argument& dy;
  const Argument& x;
  const Argument& weight;
  std::vector<Real> mean;
  std::vector<Real> rstd;
  Place run_of;
  Place factor_of;
  bool centres = true;
};

}  // namespace foothill::test
