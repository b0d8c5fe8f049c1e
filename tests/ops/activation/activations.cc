#include "aclnnop/aclnn_celu.h"
#include "aclnnop/aclnn_elu.h"
#include "aclnnop/aclnn_fast_gelu.h"
#include "aclnnop/aclnn_gelu.h"
#include "aclnnop/aclnn_gelu_v2.h"
#include "aclnnop/aclnn_logsigmoid.h"
#include "aclnnop/aclnn_mish.h"
#include "aclnnop/aclnn_silu.h"
#include "aclnnop/aclnn_softplus.h"
#include "activation/formulas.h"

namespace foothill::test::unary {
namespace {

OP_TEST(aclnnSilu) { Finish(c, Input(c, kReals), Silu); }
OP_TEST(aclnnGelu) { Finish(c, Input(c, kReals), Gelu); }
OP_EXAMPLE(aclnnSilu, Sweep) { Sweep(c, Silu); }
OP_EXAMPLE(aclnnGelu, Sweep) { Sweep(c, Gelu); }
OP_EXAMPLE(aclnnSilu, Extremes) { FinishAlike(c, ExtremeInput(c), Silu); }

OP_EXAMPLE(aclnnSilu, OfMinus90IsNotZero) {
  c.In("self", ACL_FLOAT, {1}, Values({-90}));
  Argument& out = c.Out("out", ACL_FLOAT, {1});
  if (c.Run()) out.ExpectUlps(0, -7.3746114e-38, 3);
}

OP_TEST(aclnnGeluV2) {
  Argument& x = Input(c, kReals);
  x.name = "x";
  const Function function = Approximates(c) ? TanhGelu : Gelu;
  Argument& y = c.Out("y", x.dtype, x.shape);
  if (c.Run()) ExpectFunction(x, y, function);
}

OP_EXAMPLE(aclnnGeluV2, Extremes) {
  const Argument& x = ExtremeInput(c, "x");
  FinishAlike(c, x, Approximates(c) ? TanhGelu : Gelu);
}

// What x times a factor may lose where that factor is subnormal.
Real FactorSlack(aclDataType dtype, Real x, Real factor) {
  return std::isfinite(x) ? std::fabs(x) * SubnormalSlack(dtype, factor) : 0;
}

OP_TEST(aclnnFastGelu) {
  Argument& self = Input(c, kReals);
  const Real scale = RoundedTo(Working(self.dtype), 1.702);
  Finish(c, self, [&](Real x) {
    const Real sigmoid = 1 / (1 + std::exp(-WorkingProduct(self.dtype, scale, x)));
    return Expected{x * sigmoid, 5, true, FactorSlack(self.dtype, x, sigmoid)};
  });
}

Function MishIn(aclDataType dtype) {
  return [dtype](Real x) {
    const Real factor = std::tanh(std::log1p(std::exp(x)));
    return Expected{x * factor, 5, true, FactorSlack(dtype, x, factor)};
  };
}
void Mish(Call& c, Form form) {
  Argument& self = Input(c, kReals, form);
  Finish(c, self, MishIn(self.dtype));
}
OP_TEST(aclnnMish) { Mish(c, kPlain); }
OP_TEST(aclnnInplaceMish) { Mish(c, kInPlace); }
OP_EXAMPLE(aclnnMish, Sweep) { Sweep(c, MishIn(kReals[c.round()])); }

void FinishElu(Call& c, Argument& self, Real alpha, Real scale, Real inner) {
  Finish(c, self, [&](Real x) {
    return Expected{
        x > 0 ? scale * x : scale * alpha * std::expm1(WorkingProduct(self.dtype, inner, x)), 4};
  });
}

void Elu(Call& c, Form form) {
  Argument& self = Input(c, kReals, form);
  const Real alpha = c.Scalar("alpha", c.Pick({1.0, 1.6733})).value;
  const Real scale = c.Scalar("scale", c.Pick({1.0, 1.0507})).value;
  const Real inner = c.Scalar("inputScale", c.Pick({1.0, 0.6, -1.0})).value;
  FinishElu(c, self, alpha, scale, inner);
}
OP_TEST(aclnnElu) { Elu(c, kPlain); }
OP_TEST(aclnnInplaceElu) { Elu(c, kInPlace); }

void Celu(Call& c, Form form) {
  Argument& self = Input(c, kReals, form);
  const Real alpha = c.Scalar("alpha", c.Pick({1.0, 0.3, -2.0})).Refuses({0}).value;
  FinishElu(c, self, alpha, 1, RoundedTo(Working(self.dtype), 1 / alpha));
}
OP_TEST(aclnnCelu) { Celu(c, kPlain); }
OP_TEST(aclnnInplaceCelu) { Celu(c, kInPlace); }

OP_TEST(aclnnSoftplus) {
  Argument& self = Input(c, kReals);
  const Real beta = c.Scalar("beta", c.Pick({1.0, 1.0, 2.7, -1.5})).value;
  const Real threshold = c.Scalar("threshold", c.Pick({20.0, 1.0, 500.0})).value;
  Finish(c, self, [&](Real x) {
    const Real z = WorkingProduct(self.dtype, beta, x);
    return Expected{z > threshold ? x : std::log1p(std::exp(z)) / beta, 4};
  });
}

Expected LogSigmoid(Real x) { return {x < -100 ? x : -std::log1p(std::exp(-x)), 4}; }
OP_TEST(aclnnLogSigmoid) { Finish(c, Input(c, kReals), LogSigmoid); }

OP_TEST(aclnnLogSigmoidForward) {
  const Argument& self = Input(c, kReals);
  Argument& out = OutFor(c, self.dtype, self.shape);
  c.Out("buffer", self.dtype, {0}).Lenient().Optional(c.Chance(0.8));
  if (c.Run()) ExpectFunction(self, out, LogSigmoid);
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

}  // namespace
}  // namespace foothill::test::unary
