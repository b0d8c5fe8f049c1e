#include "aclnnop/aclnn_elu_backward.h"
#include "aclnnop/aclnn_fast_gelu_backward.h"
#include "aclnnop/aclnn_gelu_backward.h"
#include "aclnnop/aclnn_gelu_backward_v2.h"
#include "aclnnop/aclnn_hardshrink_backward.h"
#include "aclnnop/aclnn_hardsigmoid_backward.h"
#include "aclnnop/aclnn_hardswish_backward.h"
#include "aclnnop/aclnn_hardswish_backward_v2.h"
#include "aclnnop/aclnn_hardtanh_backward.h"
#include "aclnnop/aclnn_leaky_relu_backward.h"
#include "aclnnop/aclnn_logsigmoid_backward.h"
#include "aclnnop/aclnn_mish_backward.h"
#include "aclnnop/aclnn_sigmoid_backward.h"
#include "aclnnop/aclnn_silu_backward.h"
#include "aclnnop/aclnn_softplus_backward.h"
#include "aclnnop/aclnn_softshrink_backward.h"
#include "aclnnop/aclnn_tanh_backward.h"
#include "aclnnop/aclnn_threshold_backward.h"
#include "activation/formulas.h"
#include "harness/complex.h"

namespace foothill::test::unary {
namespace {

using Operands = std::pair<Argument&, Argument&>;

// Declares gradOutput and self, which is often at one of the `corners`.
Operands GradientOperands(Call& c, const std::vector<double>& corners = {0}) {
  const double reach = c.Pick({2, 6, 6, 15, 100});
  return c.BroadcastPair("gradOutput", "self", kReals,
                         Mix(Uniform(-reach, reach), OneOf(corners), 0.1));
}

void ExpectGradient(Call& c, const Operands& operands,
                    const std::function<Slope(Real x)>& slope_at) {
  const auto [g, self] = operands;
  const Shape shape = BroadcastOf(g.shape, self.shape);
  Argument& out = c.Out("gradInput", ResultOf(g, self), shape).ExactShape();
  if (!c.Run()) return;
  const aclDataType working = Working(out.dtype);
  const std::vector<Real> dy = Entering(g, shape, working), x = Entering(self, shape, working);
  for (int64_t i = 0; i < out.count(); ++i) ExpectSlope(out, i, dy[i], slope_at(x[i]));
}

OP_TEST(aclnnGeluBackward) { ExpectGradient(c, GradientOperands(c), GeluSlope); }
OP_TEST(aclnnSiluBackward) { ExpectGradient(c, GradientOperands(c), SiluSlope); }

OP_TEST(aclnnGeluBackwardV2) {
  const Operands operands = GradientOperands(c);
  const bool approximates = c.Chance(0.7);
  Argument& form = c.Text("approximate", approximates ? "tanh" : "none");
  c.Refuses("approximate", [&form] { form.text = "erf"; });
  ExpectGradient(c, operands, approximates ? TanhGeluSlope : GeluSlope);
}

OP_TEST(aclnnFastGeluBackward) {
  const Operands operands = GradientOperands(c);
  const aclDataType working = Working(ResultOf(operands.first, operands.second));
  ExpectGradient(c, operands, [&](Real x) {
    const Real z = WorkingProduct(working, RoundedTo(working, 1.702), x);
    return SiluSlope(std::clamp<Real>(z, -20000, 20000));
  });
}

OP_TEST(aclnnMishBackward) {
  ExpectGradient(c, GradientOperands(c), [](Real x) {
    const Real softplus = std::log1p(std::exp(x));
    const Real cosh = std::cosh(softplus);
    return Slope{std::tanh(softplus), x / (1 + std::exp(-x)) / (cosh * cosh), 5};
  });
}

Slope SigmoidSlope(Real z) { return {1 / (1 + std::exp(-z)), 0, 3}; }

OP_TEST(aclnnLogSigmoidBackward) {
  const Operands operands = GradientOperands(c);
  c.In("buffer", operands.second.dtype, {0}, Values({0})).Lenient().Optional(c.Chance(0.8));
  ExpectGradient(c, operands, [](Real x) { return SigmoidSlope(-x); });
}

OP_TEST(aclnnSoftplusBackward) {
  const Operands operands = GradientOperands(c, {1, 20});
  const aclDataType result = ResultOf(operands.first, operands.second);
  const Real beta = c.Scalar("beta", c.Pick({1.0, 1.0, 2.7, -1.5})).value;
  const Real threshold = c.Scalar("threshold", c.Pick({20.0, 1.0})).value;
  ExpectGradient(c, operands, [&](Real x) {
    const Real z = WorkingProduct(result, beta, x);
    return z > threshold ? Slope{1, 0, 0} : SigmoidSlope(z);
  });
}

OP_TEST(aclnnEluBackward) {
  const Broadcast shapes = c.BroadcastShapes();
  const aclDataType dtype = c.DType(kReals);
  Argument& g = c.In("gradOutput", dtype, shapes.first, Uniform(-9, 9)).WithSpecials();
  Argument& alpha = c.Scalar("alpha", c.Pick({1.0, 1.6733}));
  const Real scale = c.Scalar("scale", c.Pick({1.0, 1.0507})).value;
  const Real inner = c.Scalar("inputScale", c.Pick({1.0, 0.6})).value;
  const bool is_result = c.Flag("isResult");
  if (is_result) alpha.Refuses({-1});
  Argument& self = c.In("selfOrResult", dtype, shapes.second, Uniform(-9, 9)).WithSpecials();
  const Real depth = alpha.value * scale;
  ExpectGradient(c, {g, self}, [&](Real x) {
    if (x > 0) return Slope{scale, 0, 0};
    if (is_result) return Slope{inner * x, inner * depth, 2};
    return Slope{inner * depth * std::exp(WorkingProduct(dtype, inner, x)), 0, 3};
  });
}

OP_TEST(aclnnLeakyReluBackward) {
  const auto [g, x] = GradientOperands(c);
  Argument& slope = c.Scalar("negativeSlope", c.Pick({0.01, 0.0, 2.0}));
  if (c.Flag("selfIsResult")) slope.Refuses({-0.5});
  c.ExpectElementwise("gradInput", g, x, Ulps(kRounded),
                      [&](Real dy, Real at) { return at > 0 ? dy : dy * slope.value; });
}

void HardswishGradient(Call& c) {
  const auto [g, x] = GradientOperands(c, {-3, 3});
  c.ExpectElementwise("gradInput", g, x, Ulps(3), [](Real dy, Real at) {
    return at <= -3 ? 0 : at < 3 ? dy * ((at + 1.5) / 3) : dy;
  });
}
OP_TEST(aclnnHardswishBackward) { HardswishGradient(c); }
OP_TEST(aclnnHardswishBackwardV2) { HardswishGradient(c); }

OP_TEST(aclnnHardsigmoidBackward) {
  const auto [g, x] = GradientOperands(c, {-3, 3});
  c.ExpectElementwise("gradInput", g, x, Ulps(1),
                      [](Real dy, Real at) { return std::fabs(at) < 3 ? dy / 6 : 0; });
}

void ShrinkGradient(Call& c) {
  const auto [g, x] = GradientOperands(c, {-0.5, -0.3, 0.3, 0.5});
  const Real lambd = RoundedTo(ResultOf(g, x), c.Scalar("lambd", c.Pick({0.5, 0.3, 0.0})).value);
  c.ExpectElementwise("gradInput", g, x, Ulps(0),
                      [&](Real dy, Real at) { return std::fabs(at) <= lambd ? 0 : dy; });
}
OP_TEST(aclnnHardshrinkBackward) { ShrinkGradient(c); }
OP_TEST(aclnnSoftshrinkBackward) { ShrinkGradient(c); }

// Declares gradOutput, and the output of a function that lies from `least` to 1.
Operands OutputOperands(Call& c, double least) {
  const Operands operands = c.BroadcastPair("gradOutput", "output", kReals, Uniform(least, 1));
  for (const aclDataType dtype : kComplexes) {
    std::erase(operands.first.bad_dtypes, dtype);
    std::erase(operands.second.bad_dtypes, dtype);
  }
  return operands;
}

OP_TEST(aclnnSigmoidBackward) {
  const auto [g, y] = OutputOperands(c, 0);
  y.WithExtremes(OneOf({0x1p-140, 1 - 0x1p-24, 0, 1}));
  y.WithSpecials(OneOf({0, 1, 0.5, kInf, kNan}));
  c.ExpectElementwise("gradInput", g, y, Ulps(2.5),
                      [](Real dy, Real at) { return dy * (1 - at) * at; });
}

// The derivative is (1 - y) (shift + y).
void ComplexGradient(Call& c, Real shift) {
  c.Rounds(20);
  const Broadcast shapes = c.BroadcastShapes();
  const aclDataType dtype = c.DType(kComplexes);
  const Argument& g = c.In("gradOutput", dtype, shapes.first, ComplexData(c));
  const Argument& output = c.In("output", dtype, shapes.second, ComplexData(c));
  Argument& out = c.Out("gradInput", dtype, shapes.result).RefusesDTypes({ACL_DOUBLE});
  if (!c.Run()) return;
  const std::vector<Complex> dy = ComplexValues(g, out.shape), y = ComplexValues(output, out.shape);
  for (int64_t i = 0; i < out.count(); ++i) {
    const Complex right = dy[i] * std::conj((Real{1} - y[i]) * (shift + y[i]));
    ExpectComplexNear(out, i, dtype, right, 5, std::abs(right));
  }
}
OP_TEST(aclnnSigmoidBackward, Complex) { ComplexGradient(c, 0); }
OP_TEST(aclnnTanhBackward, Complex) { ComplexGradient(c, 1); }

OP_TEST(aclnnTanhBackward) {
  const auto [g, y] = OutputOperands(c, -1);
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
}  // namespace foothill::test::unary
