#pragma once

#include <cmath>

#include "harness/call.h"

// What the rows of this folder share.
namespace foothill::test {

// A sum of weighted elements, and the size that its rounding errors are in proportion to.
struct WeightedSum {
  Real value = 0;
  Real size = 0;
};

// The error is at most `epsilons` of the size, before the result is rounded to a 16-bit dtype. A
// sum with a term that is not finite must not be finite either.
inline void ExpectWeightedSum(Argument& out, int64_t i, const WeightedSum& sum, double epsilons) {
  if (!std::isfinite(sum.size))
    return out.Expect(i, std::isfinite(out.Found(i)) ? kNan : out.Found(i));
  const aclDataType working = out.dtype == ACL_DOUBLE ? ACL_DOUBLE : ACL_FLOAT;
  const Real slack = epsilons * (sum.size * Ulp(working, 1) + Ulp(working, 0));
  if (out.dtype != ACL_UINT8) {
    return ExpectNear(out, i, out.dtype, sum.value, kRounded, static_cast<double>(slack));
  }
  const Real level = std::clamp<Real>(sum.value, 0, 255);
  out.Expect(i, std::fabs(out.Found(i) - level) <= 0.5 + slack ? out.Found(i) : std::round(level));
}

// Keys's cubic kernel.
inline Real CubicKernel(Real distance, Real a) {
  const Real x = std::fabs(distance);
  if (x >= 2) return 0;
  return x <= 1 ? (a + 2) * x * x * x - (a + 3) * x * x + 1
                : a * (x * x * x - 5 * x * x + 8 * x - 4);
}

}  // namespace foothill::test
