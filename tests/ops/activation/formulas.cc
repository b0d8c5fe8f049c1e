#include "activation/formulas.h"

#include <numbers>

namespace foothill::test::unary {
namespace {

// Where it is negative, but not so far that any multiple of the result is 0.
double Depth(Real x) { return x < 0 && x > -56 ? static_cast<double>(-x) : 0; }

// The tanh form of Gelu is x sigmoid(Cubic(x, 1)), and Cubic(x, 3) is x times that derivative.
Real Cubic(Real x, int factor) {
  return 2 * std::sqrt(2 / std::numbers::pi_v<Real>) * (x + factor * 0.044715L * x * x * x);
}

double TanhGeluUlps(Real x) { return 3 + Depth(x) * (6 + 0.4 * Depth(x) * Depth(x)); }

}  // namespace

Expected Silu(Real x) { return {x / (1 + std::exp(-x)), 3}; }

Expected Gelu(Real x) {
  const Real value = x / 2 * std::erfc(-x / std::numbers::sqrt2_v<Real>);
  return {value, 6 + 2 * Depth(x) * Depth(x), x < -1};
}

Expected TanhGelu(Real x) { return {x / (1 + std::exp(-Cubic(x, 1))), TanhGeluUlps(x)}; }

bool Approximates(Call& c) {
  return c.Value("approximate", c.Below(2)).Refuses({-1, 2, 0x1p32}).value != 0;
}

Real WorkingProduct(aclDataType dtype, Real a, Real b) {
  const double product = static_cast<double>(a) * static_cast<double>(b);
  return RoundedTo(Working(dtype), product);
}

Slope SiluSlope(Real x) {
  const Real sigmoid = 1 / (1 + std::exp(-x));
  const double depth = x < 0 && x > -800 ? static_cast<double>(-x) : 0;
  return {sigmoid, x * sigmoid / (1 + std::exp(x)), 4 + depth / 40};
}

Slope GeluSlope(Real x) {
  const Real z = x / std::numbers::sqrt2_v<Real>;
  const double depth = x < 0 && x > -40 ? static_cast<double>(x) : 0;
  return {std::erfc(-z) / 2, z * std::exp(-z * z) * std::numbers::inv_sqrtpi_v<Real>,
          4 + depth * depth / 2};
}

Slope TanhGeluSlope(Real x) {
  const Real power = std::exp(Cubic(x, 1));
  const Real sigmoid = 1 / (1 + 1 / power);
  return {sigmoid, Cubic(x, 3) * sigmoid / (1 + power), 1 + TanhGeluUlps(x), 0x1p9};
}

void ExpectSlope(Argument& out, int64_t i, Real dy, const Slope& slope) {
  const aclDataType working = Working(out.dtype);
  const Real unit = working == ACL_DOUBLE ? 0x1p-52 : 0x1p-23;
  const auto [first, second, ulps, reach] = slope;
  const Real flushed = reach * SmallestNormal(working) * (working == ACL_DOUBLE ? 8 : 1);
  const Real size = std::fabs(first) + std::fabs(second);
  // If the slope may be 0 or have either sign, an infinite gradient only has to stay non-finite.
  if (std::isinf(dy) && (size < flushed || std::fabs(first + second) < ulps * unit * size))
    return out.Expect(i, std::isfinite(out.Found(i)) ? kNan : out.Found(i));
  const Real slack = std::fabs(dy) * (ulps * unit * size + (size < flushed ? size : 0));
  ExpectNear(out, i, working, dy * (first + second), kRounded,
             std::isfinite(slack) ? static_cast<double>(slack) + Ulp(working, 0) : 0);
}

}  // namespace foothill::test::unary
