#include <functional>
#include <numbers>

#include "aclnnop/aclnn_gelu_backward.h"
#include "aclnnop/aclnn_hardtanh_backward.h"
#include "aclnnop/aclnn_silu_backward.h"
#include "aclnnop/aclnn_tanh_backward.h"
#include "aclnnop/aclnn_threshold_backward.h"
#include "elementwise/operands.h"

namespace foothill::test {
namespace {

// The derivative of an activation, as a sum of two terms that may cancel.
struct Slope {
  Real first;
  Real second;
  double ulps;  // of the sum of their magnitudes
};

void ExpectGradient(Call& c, const std::function<Slope(Real x)>& slope_at) {
  const double reach = c.Pick({2, 6, 6, 15, 100});
  const auto [g, self] = c.BroadcastPair("gradOutput", "self", kReals, Uniform(-reach, reach));
  const Shape shape = BroadcastOf(g.shape, self.shape);
  Argument& out = c.Out("gradInput", ResultOf(g, self), shape).ExactShape();
  if (!c.Run()) return;
  const aclDataType working = Working(out.dtype);
  const Real unit = working == ACL_DOUBLE ? 0x1p-52 : 0x1p-23;
  // Where the exponential in a slope is subnormal, it may be 0.
  const Real flushed = working == ACL_DOUBLE ? 0x1p-1012 : 0x1p-119;
  const std::vector<Real> dy = Entering(g, shape, working), x = Entering(self, shape, working);
  for (int64_t i = 0; i < out.count(); ++i) {
    const auto [first, second, ulps] = slope_at(x[i]);
    const Real size = std::fabs(first) + std::fabs(second);
    // If the slope may be 0 or have either sign, an infinite gradient only has to stay non-finite.
    if (std::isinf(dy[i]) && (size < flushed || std::fabs(first + second) < ulps * unit * size)) {
      out.Expect(i, std::isfinite(out.Found(i)) ? kNan : out.Found(i));
      continue;
    }
    const Real slack = std::fabs(dy[i]) * (ulps * unit * size + (size < flushed ? size : 0));
    ExpectNear(out, i, working, dy[i] * (first + second), kRounded,
               std::isfinite(slack) ? static_cast<double>(slack) + Ulp(working, 0) : 0);
  }
}

OP_TEST(aclnnGeluBackward) {
  ExpectGradient(c, [](Real x) {
    const Real z = x / std::numbers::sqrt2_v<Real>;
    const double depth = x < 0 && x > -40 ? static_cast<double>(x) : 0;
    return Slope{std::erfc(-z) / 2, z * std::exp(-z * z) * std::numbers::inv_sqrtpi_v<Real>,
                 4 + depth * depth / 2};
  });
}

OP_TEST(aclnnSiluBackward) {
  ExpectGradient(c, [](Real x) {
    const Real sigmoid = 1 / (1 + std::exp(-x));
    const double depth = x < 0 && x > -800 ? static_cast<double>(-x) : 0;
    return Slope{sigmoid, x * sigmoid / (1 + std::exp(x)), 4 + depth / 40};
  });
}

OP_TEST(aclnnTanhBackward) {
  const auto [g, y] = c.BroadcastPair("gradOutput", "output", kReals, Uniform(-1, 1));
  y.WithExtremes(OneOf({0x1p-140, 1 - 0x1p-24, 0x1p-11 - 1, 1, -1}));
  y.WithSpecials(OneOf({0, 1, -1, 2, kInf, -kInf, kNan}));
  c.ExpectElementwise("gradInput", g, y, Ulps(3.5),
                      [](Real dy, Real at) { return dy * ((1 - at) * (1 + at)); });
}

OP_TEST(aclnnHardtanhBackward) {
  const auto [g, x] =
      c.BroadcastPair("gradOutput", "self", kReals, Mix(Uniform(-3, 7), OneOf({-1, 0, 1, 6}), 0.2));
  const Real low = c.Scalar("minVal", c.Pick({-1, 0})).value;
  const Real high = c.Scalar("maxVal", c.Pick({1, 6})).value;
  c.ExpectElementwise("gradInput", g, x, Ulps(0),
                      [=](Real dy, Real at) { return at > low && at < high ? dy : 0; });
}

OP_TEST(aclnnThresholdBackward) {
  const auto [g, x] =
      c.BroadcastPair("gradOutput", "self", kNumbers, Mix(Uniform(-3, 7), OneOf({0, 1, 2.5}), 0.2));
  Argument& threshold = c.Scalar("threshold", c.Pick({0.0, 0.0, 1.0, 2.5}));
  if (IsInteger(ResultOf(g, x))) threshold.Refuses({kNan, 0x1p63});
  c.ExpectElementwise("gradInput", g, x, Ulps(0),
                      [&](Real dy, Real at) { return at <= threshold.value ? 0 : dy; });
}

}  // namespace
}  // namespace foothill::test
