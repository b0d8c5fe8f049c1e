#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "harness/call.h"

// A running error analysis. Errors pass from one time step to the next, so each value of the
// reference carries a bound on the error of the same value in the operator.
namespace foothill::test {

struct Estimate {
  // NOLINTNEXTLINE(google-explicit-constructor): formulas mix estimates and exact numbers
  Estimate(Real exact = 0) : value(exact) {}
  // After so many more roundings.
  Estimate(Real its_value, Real passed_on, int roundings)
      : value(its_value), error(passed_on + roundings * __builtin_fabsl(its_value)) {}

  Real value;
  Real error = 0;  // in units of the roundoff, and to the first order
};

inline Estimate operator+(const Estimate& a, const Estimate& b) {
  return {a.value + b.value, a.error + b.error, 1};
}
inline Estimate operator-(const Estimate& a, const Estimate& b) {
  return {a.value - b.value, a.error + b.error, 1};
}
inline Estimate operator*(const Estimate& a, const Estimate& b) {
  return {a.value * b.value, a.error * std::fabs(b.value) + b.error * std::fabs(a.value), 1};
}
// Each function is within 3 ULP, and so within six roundings.
inline Estimate SigmoidOf(const Estimate& x) {
  const Real y = 1 / (1 + std::exp(-x.value));
  return {y, x.error * y * (1 - y), 6};
}
inline Estimate TanhOf(const Estimate& x) {
  const Real y = std::tanh(x.value);
  return {y, x.error * (1 - y * y), 6};
}

using Estimates = std::vector<Estimate>;

// Elements that lie `stride` apart.
struct EstimateLine {
  const Estimates& all;
  int64_t first;
  int64_t stride = 1;
};

// `start` plus the products of `count` pairs, in any order.
inline Estimate DotOf(const EstimateLine& a, const EstimateLine& b, int64_t count,
                      const Estimate& start = {}) {
  Real sum = start.value, passed_on = start.error, size = std::fabs(sum);
  const Estimate* const xs = a.all.data();
  const Estimate* const ys = b.all.data();
  for (int64_t k = 0; k < count; ++k) {
    const Estimate &x = xs[a.first + k * a.stride], &y = ys[b.first + k * b.stride];
    sum += x.value * y.value;
    size += __builtin_fabsl(x.value * y.value);
    passed_on += x.error * __builtin_fabsl(y.value) + y.error * __builtin_fabsl(x.value);
  }
  return {sum, passed_on + (count + 4) * size, 0};
}

}  // namespace foothill::test
