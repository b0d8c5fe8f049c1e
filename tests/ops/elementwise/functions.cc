#include <numbers>

#include "aclnnop/aclnn_cos.h"
#include "aclnnop/aclnn_elu.h"
#include "aclnnop/aclnn_exp.h"
#include "aclnnop/aclnn_geglu.h"
#include "aclnnop/aclnn_gelu.h"
#include "aclnnop/aclnn_gelu_v2.h"
#include "aclnnop/aclnn_hardsigmoid.h"
#include "aclnnop/aclnn_hardswish.h"
#include "aclnnop/aclnn_leaky_relu.h"
#include "aclnnop/aclnn_log.h"
#include "aclnnop/aclnn_reciprocal.h"
#include "aclnnop/aclnn_rsqrt.h"
#include "aclnnop/aclnn_sigmoid.h"
#include "aclnnop/aclnn_silu.h"
#include "aclnnop/aclnn_sin.h"
#include "aclnnop/aclnn_softplus.h"
#include "aclnnop/aclnn_sqrt.h"
#include "aclnnop/aclnn_swi_glu.h"
#include "aclnnop/aclnn_tanh.h"
#include "elementwise/operands.h"
#include "harness/extremes.h"

namespace foothill::test {
namespace {

// A right value and its error bound, as docs/operators/elementwise.md gives it.
struct Expected {
  Real value;
  double ulps;
  bool flushes = false;  // it may be 0 if it is subnormal
};
using Function = std::function<Expected(Real x)>;

Expected Sine(Real x) { return {std::sin(x), 2}; }
Expected Cosine(Real x) { return {std::cos(x), 2}; }
Expected Exponential(Real x) { return {std::exp(x), 1.5}; }
Expected Logarithm(Real x) { return {std::log(x), 2}; }
Expected Tanh(Real x) { return {std::tanh(x), 3}; }
Expected Sigmoid(Real x) { return {1 / (1 + std::exp(-x)), 3, x < 0}; }
Expected Silu(Real x) { return {x / (1 + std::exp(-x)), 3}; }
Real Ramp(Real x) { return std::isnan(x) ? x : std::clamp<Real>(x + 3, 0, 6) / 6; }
Expected Hardsigmoid(Real x) { return {Ramp(x), 2}; }
Expected Hardswish(Real x) { return {x * Ramp(x), 3}; }

// Where it is negative, but not so far that any multiple of the result is 0.
double Depth(Real x) { return x < 0 && x > -56 ? static_cast<double>(-x) : 0; }

Expected Gelu(Real x) {
  const Real value = x / 2 * std::erfc(-x / std::numbers::sqrt2_v<Real>);
  return {value, 6 + 2 * Depth(x) * Depth(x), x < -1};
}

Expected TanhGelu(Real x) {
  const Real z = std::sqrt(2 / std::numbers::pi_v<Real>) * (x + 0.044715L * x * x * x);
  return {x / (1 + std::exp(-2 * z)), 3 + Depth(x) * (6 + 0.4 * Depth(x) * Depth(x))};
}

void ExpectFunction(const Argument& self, Argument& out, const Function& function) {
  const aclDataType working = Working(Defaulted(Floating(self.dtype), self.dtype, out));
  const std::vector<Real> x = Entering(self, self.shape, working);
  for (int64_t i = 0; i < out.count(); ++i) {
    const Expected v = function(x[i]);
    ExpectNear(out, i, working, v.value, v.ulps, v.flushes ? SubnormalSlack(working, v.value) : 0);
  }
}

Argument& Input(Call& c, const DTypes& dtypes, bool in_place = false) {
  const aclDataType dtype = c.DType(dtypes);
  Argument& self = Self(c, in_place, dtype, c.AnyShape(), c.Pick({1, 6, 6, 150, 800}));
  return &dtypes == &kReals ? self.RefusesDTypes({ACL_INT32, ACL_BOOL}) : self;
}

void Finish(Call& c, Argument& self, const Function& function) {
  Argument& out = self.IsWritten() ? self : OutFor(c, Floating(self.dtype), self.shape);
  if (c.Run()) ExpectFunction(self, out, function);
}

OP_TEST(aclnnSqrt) {
  Finish(c, Input(c, kWithBool), [](Real x) { return Expected{std::sqrt(x), kRounded}; });
}
OP_TEST(aclnnRsqrt) {
  Finish(c, Input(c, kWithBool), [](Real x) { return Expected{1 / std::sqrt(x), 1.5}; });
}
OP_TEST(aclnnReciprocal) {
  Finish(c, Input(c, kWithBool), [](Real x) { return Expected{1 / x, kRounded}; });
}
OP_TEST(aclnnExp) { Finish(c, Input(c, kWithBool), Exponential); }
OP_TEST(aclnnInplaceExp) { Finish(c, Input(c, kReals, true), Exponential); }
OP_TEST(aclnnLog) { Finish(c, Input(c, kWithBool), Logarithm); }
OP_TEST(aclnnInplaceLog) { Finish(c, Input(c, kReals, true), Logarithm); }
OP_TEST(aclnnSin) { Finish(c, Input(c, kWithBool), Sine); }
OP_TEST(aclnnInplaceSin) { Finish(c, Input(c, kReals, true), Sine); }
OP_TEST(aclnnCos) { Finish(c, Input(c, kWithBool), Cosine); }
OP_TEST(aclnnInplaceCos) { Finish(c, Input(c, kReals, true), Cosine); }
OP_TEST(aclnnTanh) { Finish(c, Input(c, kWithBool), Tanh); }
OP_TEST(aclnnSigmoid) { Finish(c, Input(c, kWithBool), Sigmoid); }
OP_TEST(aclnnSilu) { Finish(c, Input(c, kReals), Silu); }
OP_TEST(aclnnGelu) { Finish(c, Input(c, kReals), Gelu); }
OP_TEST(aclnnHardsigmoid) { Finish(c, Input(c, kReals), Hardsigmoid); }
OP_TEST(aclnnHardswish) { Finish(c, Input(c, kReals), Hardswish); }

OP_TEST(aclnnLeakyRelu) {
  Argument& self = Input(c, kReals);
  const Real slope = c.Scalar("negativeSlope", c.Pick({0.01, 0.0, -2.0})).value;
  Finish(c, self, [&](Real x) { return Expected{x > 0 ? x : x * slope, kRounded}; });
}

// Rounded once to the working precision. A long double would round a product of doubles twice.
Real WorkingProduct(aclDataType dtype, Real a, Real b) {
  const double product = static_cast<double>(a) * static_cast<double>(b);
  return RoundedTo(Working(dtype), product);
}

OP_TEST(aclnnElu) {
  Argument& self = Input(c, kReals);
  const Real alpha = c.Scalar("alpha", c.Pick({1.0, 1.6733})).value;
  const Real scale = c.Scalar("scale", c.Pick({1.0, 1.0507})).value;
  const Real inner = c.Scalar("inputScale", c.Pick({1.0, 0.6, -1.0})).value;
  Finish(c, self, [&](Real x) {
    return Expected{
        x > 0 ? scale * x : scale * alpha * std::expm1(WorkingProduct(self.dtype, inner, x)), 4};
  });
}

OP_TEST(aclnnSoftplus) {
  Argument& self = Input(c, kReals);
  const Real beta = c.Scalar("beta", c.Pick({1.0, 1.0, 2.7, -1.5})).value;
  const Real threshold = c.Scalar("threshold", c.Pick({20.0, 1.0, 500.0})).value;
  Finish(c, self, [&](Real x) {
    const Real z = WorkingProduct(self.dtype, beta, x);
    return Expected{z > threshold ? x : std::log1p(std::exp(z)) / beta, 4};
  });
}

Function Approximation(Call& c) {
  return c.Value("approximate", c.Below(2)).Refuses({-1, 2, 0x1p32}).value == 0 ? Gelu : TanhGelu;
}

OP_TEST(aclnnGeluV2) {
  Argument& x = Input(c, kReals);
  x.name = "x";
  const Function function = Approximation(c);
  Argument& y = c.Out("y", x.dtype, x.shape);
  if (c.Run()) ExpectFunction(x, y, function);
}

// Every 16-bit number, and floats and doubles of every size.
void Sweep(Call& c, const Function& function) {
  c.Rounds(4);
  const aclDataType dtype = kReals[c.round()];
  const Distribution all = {"every pattern",
                            [next = uint64_t{0}](Draw&) mutable { return Element{next++}; }};
  const Distribution sizes = Formula("any size", [](Draw& draw) {
    return std::ldexp(2 * draw.rng.Unit() - 1, static_cast<int>(draw.rng.Below(24)) - 12);
  });
  const bool half = SizeOf(dtype) == 2;
  const Argument& self =
      c.In("self", dtype, {half ? 65536 : 20000}, half ? all : Mix(sizes, AnyBits(), 0.1));
  Argument& out = c.Out("out", dtype, self.shape);
  if (c.Run()) ExpectFunction(self, out, function);
}
OP_EXAMPLE(aclnnExp, Sweep) { Sweep(c, Exponential); }
OP_EXAMPLE(aclnnLog, Sweep) { Sweep(c, Logarithm); }
OP_EXAMPLE(aclnnSin, Sweep) { Sweep(c, Sine); }
OP_EXAMPLE(aclnnTanh, Sweep) { Sweep(c, Tanh); }
OP_EXAMPLE(aclnnSilu, Sweep) { Sweep(c, Silu); }
OP_EXAMPLE(aclnnGelu, Sweep) { Sweep(c, Gelu); }

// Multiples of pi / 2 of all sizes, where the reduction cancels the most.
void NearZeros(Call& c, const Function& function) {
  c.Rounds(2);
  const Distribution multiples = Formula("multiples of pi / 2", [](Draw& draw) {
    const int64_t n =
        draw.rng.Below(int64_t{2} << draw.rng.Below(draw.dtype == ACL_FLOAT ? 24 : 46));
    return static_cast<double>(n * std::numbers::pi_v<Real> / 2);
  });
  const Argument& self = c.In("self", c.round() == 0 ? ACL_FLOAT : ACL_DOUBLE, {20000}, multiples);
  Argument& out = c.Out("out", self.dtype, self.shape);
  if (c.Run()) ExpectFunction(self, out, function);
}
OP_EXAMPLE(aclnnSin, NearItsZeros) { NearZeros(c, Sine); }
OP_EXAMPLE(aclnnCos, NearItsZeros) { NearZeros(c, Cosine); }

OP_EXAMPLE(aclnnCos, OfZeroIsOne) {
  c.In("self", ACL_FLOAT, {1}, Values({0}));
  Argument& out = c.Out("out", ACL_FLOAT, {1});
  if (c.Run()) out.Expect(0, 1);
}

// Declares a tensor and the dim along which it is halved.
struct Halves {
  Halves(Call& c, const char* name)
      : shape(c.AnyShape(1)), whole(c.In(name, c.DType(kReals), shape, Uniform(-12, 12))) {
    const int64_t axis = c.Dim("dim", whole.rank());
    if (c.Chance(0.2)) whole.data = Uniform(-150, 150);
    run = Count(Shape(shape.begin() + axis, shape.end()));
    Shape odd = shape;
    odd[axis] = (whole.shape[axis] *= 2) + 1;
    whole.RefusesShapes({odd, {}}).RefusesDTypes({ACL_INT32});
  }

  Real operator()(bool first, int64_t i) const {
    return whole[i + (i / run + (first ? 0 : 1)) * run];
  }

  Shape shape;
  Argument& whole;
  int64_t run = 0;
};

// Mostly as far below 0 as an exponential needs to leave the range, and else extreme.
Distribution Tails(Call& c) {
  const double reach = c.Pick({15, 20, 30, 56, 100, 200, 760, 1500});
  return Mix(Uniform(-reach, -reach / 2), Extremes(c), c.Pick({0.1, 0.5, 1.0}));
}

// FLOAT, DOUBLE and sometimes BFLOAT16.
Argument& ExtremeInput(Call& c, const char* name = "self") {
  c.Rounds(80);
  const aclDataType dtype = c.Pick({ACL_FLOAT, ACL_FLOAT, ACL_DOUBLE, ACL_DOUBLE, ACL_BF16});
  return c.In(name, dtype, {2, 500}, Tails(c));
}

void FinishAlike(Call& c, const Argument& self, const Function& function) {
  Argument& out = c.Out("out", self.dtype, self.shape);
  if (c.Run()) ExpectFunction(self, out, function);
}

OP_EXAMPLE(aclnnTanh, Extremes) { FinishAlike(c, ExtremeInput(c), Tanh); }
OP_EXAMPLE(aclnnSigmoid, Extremes) { FinishAlike(c, ExtremeInput(c), Sigmoid); }
OP_EXAMPLE(aclnnSilu, Extremes) { FinishAlike(c, ExtremeInput(c), Silu); }
OP_EXAMPLE(aclnnHardsigmoid, Extremes) { FinishAlike(c, ExtremeInput(c), Hardsigmoid); }
OP_EXAMPLE(aclnnHardswish, Extremes) { FinishAlike(c, ExtremeInput(c), Hardswish); }
OP_EXAMPLE(aclnnGeluV2, Extremes) {
  const Argument& x = ExtremeInput(c, "x");
  FinishAlike(c, x, Approximation(c));
}

OP_EXAMPLE(aclnnSilu, OfMinus90IsNotZero) {
  c.In("self", ACL_FLOAT, {1}, Values({-90}));
  Argument& out = c.Out("out", ACL_FLOAT, {1});
  if (c.Run()) out.ExpectUlps(0, -7.3746114e-38, 3);
}

OP_EXAMPLE(aclnnLeakyRelu, Extremes) {
  const Argument& self = ExtremeInput(c);
  const Real slope = ExtremeScalar(c, "negativeSlope", self.dtype);
  FinishAlike(c, self, [&](Real x) { return Expected{x > 0 ? x : x * slope, kRounded}; });
}

// The error that the rounding of z, a product in the working precision, causes in exp(z).
double Magnified(Real z) { return static_cast<double>(std::min<Real>(std::fabs(z), 3000)); }

OP_EXAMPLE(aclnnElu, Extremes) {
  const Argument& self = ExtremeInput(c);
  c.Rounds(400);
  const Real alpha = ExtremeScalar(c, "alpha", self.dtype);
  const Real scale = ExtremeScalar(c, "scale", self.dtype);
  const Real inner = ExtremeScalar(c, "inputScale", self.dtype);
  FinishAlike(c, self, [&](Real x) {
    const Real z = inner * x;
    return Expected{x > 0 ? scale * x : scale * alpha * std::expm1(z),
                    5 + (z > 0 ? Magnified(z) : 0), true};
  });
}

OP_EXAMPLE(aclnnSoftplus, Extremes) {
  Argument& self = ExtremeInput(c);
  c.Rounds(200);
  const Real beta = ExtremeScalar(c, "beta", self.dtype);
  const Real threshold = c.Scalar("threshold", c.Pick({20.0, 1e300, kInf}), ACL_DOUBLE).value;
  const double depth = self.dtype == ACL_DOUBLE ? 1500 : 200;
  self.data = Mix(self.data,
                  Formula("deep",
                          [=](Draw& draw) {
                            const Real largest = 1 / SmallestNormal(draw.dtype);
                            return static_cast<double>(
                                std::clamp(-depth * draw.rng.Unit() / beta, -largest, largest));
                          }),
                  0.5);
  FinishAlike(c, self, [&](Real x) {
    const Real z = beta * x;
    const Real value = z > std::min<Real>(threshold, 1000) ? x : std::log1p(std::exp(z)) / beta;
    return Expected{value, 5 + (z < 0 ? Magnified(z) : 0), true};
  });
}

void ExpectSwiGlu(Argument& out, int64_t i, aclDataType dtype, Real gate, Real value) {
  const Real right = Silu(gate).value * value;
  ExpectNear(out, i, dtype, right, 5, SubnormalSlack(dtype, right));
}

OP_TEST(aclnnSwiGlu) {
  const Halves x(c, "x");
  Argument& out = OutFor(c, x.whole.dtype, x.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) {
    ExpectSwiGlu(out, i, x.whole.dtype, x(true, i), x(false, i));
  }
}

// The first row holds the gates, and the second their factors.
Argument& ExtremeGates(Call& c, const char* name) {
  Argument& x = ExtremeInput(c, name);
  x.data = {"gates and extremes", [gates = x.data, values = Extremes(c)](Draw& draw) {
              return (draw.slice == 0 ? gates : values).draw(draw);
            }};
  c.Rounds(200);
  c.Value("dim", 0);
  return x;
}

OP_EXAMPLE(aclnnSwiGlu, Extremes) {
  const Argument& x = ExtremeGates(c, "x");
  const int64_t count = x.shape[1];
  Argument& out = c.Out("out", x.dtype, {1, count});
  if (!c.Run()) return;
  for (int64_t i = 0; i < count; ++i) ExpectSwiGlu(out, i, x.dtype, x[i], x[count + i]);
}

OP_EXAMPLE(aclnnSwiGlu, ALargeFactorKeepsATinyGate) {
  c.In("x", ACL_FLOAT, {2}, Values({-90, 1e38}));
  c.Value("dim", 0);
  Argument& out = c.Out("out", ACL_FLOAT, {1});
  if (c.Run()) out.ExpectUlps(0, -7.3746111, 5);
}

void ExpectGeGlu(Argument& out, Argument& activated, int64_t i, const Expected& gelu, Real value) {
  ExpectNear(activated, i, out.dtype, gelu.value, gelu.ulps, SubnormalSlack(out.dtype, gelu.value));
  const Real right = gelu.value * value;
  ExpectNear(out, i, out.dtype, right, 2 * gelu.ulps + 1, SubnormalSlack(out.dtype, right));
  if (SizeOf(out.dtype) > 2 && std::fabs(activated.Found(i)) >= 256 * SmallestNormal(out.dtype)) {
    ExpectNear(out, i, out.dtype, activated.Found(i) * value, kRounded);
  }
}

OP_TEST(aclnnGeGluV3) {
  const Halves x(c, "self");
  const Function gelu = Approximation(c);
  const bool left = c.Value("activateLeft", c.Below(2)).value != 0;
  Argument& out = c.Out("out", x.whole.dtype, x.shape);
  Argument& activated = c.Out("outGelu", x.whole.dtype, x.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) {
    ExpectGeGlu(out, activated, i, gelu(x(left, i)), x(!left, i));
  }
}

OP_EXAMPLE(aclnnGeGluV3, Extremes) {
  const Argument& x = ExtremeGates(c, "self");
  const int64_t count = x.shape[1];
  const Function gelu = Approximation(c);
  c.Value("activateLeft", true);
  Argument& out = c.Out("out", x.dtype, {1, count});
  Argument& activated = c.Out("outGelu", x.dtype, out.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < count; ++i) ExpectGeGlu(out, activated, i, gelu(x[i]), x[count + i]);
}

}  // namespace
}  // namespace foothill::test
