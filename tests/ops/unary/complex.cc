// The unary operators on complex numbers.

#include "harness/complex.h"

#include <functional>
#include <numbers>

#include "aclnnop/aclnn_abs.h"
#include "aclnnop/aclnn_acos.h"
#include "aclnnop/aclnn_acosh.h"
#include "aclnnop/aclnn_angle_v2.h"
#include "aclnnop/aclnn_asin.h"
#include "aclnnop/aclnn_asinh.h"
#include "aclnnop/aclnn_atan.h"
#include "aclnnop/aclnn_atanh.h"
#include "aclnnop/aclnn_cos.h"
#include "aclnnop/aclnn_cosh.h"
#include "aclnnop/aclnn_exp.h"
#include "aclnnop/aclnn_exp2.h"
#include "aclnnop/aclnn_expm1.h"
#include "aclnnop/aclnn_log.h"
#include "aclnnop/aclnn_log10.h"
#include "aclnnop/aclnn_log1p.h"
#include "aclnnop/aclnn_log2.h"
#include "aclnnop/aclnn_neg.h"
#include "aclnnop/aclnn_reciprocal.h"
#include "aclnnop/aclnn_rsqrt.h"
#include "aclnnop/aclnn_sigmoid.h"
#include "aclnnop/aclnn_sign.h"
#include "aclnnop/aclnn_sin.h"
#include "aclnnop/aclnn_sinc.h"
#include "aclnnop/aclnn_sinh.h"
#include "aclnnop/aclnn_sqrt.h"
#include "aclnnop/aclnn_tan.h"
#include "aclnnop/aclnn_tanh.h"

namespace foothill::test::unary {
namespace {

Argument& ComplexInput(Call& c, bool in_place, const Distribution& data) {
  c.Rounds(20);
  const aclDataType dtype = c.DType(kComplexes);
  const Shape shape = c.AnyShape();
  return in_place ? c.InOut("selfRef", dtype, shape, data) : c.In("self", dtype, shape, data);
}

using ComplexCheck = std::function<void(Argument& out, int64_t i, Complex z)>;

void ComplexUnary(Call& c, bool in_place, const Distribution& data, const ComplexCheck& check) {
  Argument& self = ComplexInput(c, in_place, data);
  Argument& out =
      in_place ? self
               : c.Out("out", self.dtype, self.shape).ExactShape().RefusesDTypes({ACL_DOUBLE});
  if (!c.Run()) return;
  int64_t i = 0;
  for (const Complex z : ComplexValues(self, self.shape)) check(out, i++, z);
}

// The bounds are in ULP of the result's magnitude.
ComplexCheck NearComplex(double float_ulps, double double_ulps, Complex (*formula)(Complex)) {
  return [=](Argument& out, int64_t i, Complex z) {
    const Complex right = formula(z);
    // Beside an infinite logarithm, the other part is an angle.
    const Real size = std::isinf(std::abs(right)) ? 1 : std::abs(right);
    ExpectComplexNear(out, i, out.dtype, right,
                      out.dtype == ACL_COMPLEX64 ? float_ulps : double_ulps, size);
  };
}

OP_TEST(aclnnNeg, Complex) {
  ComplexUnary(c, false, Mix(ComplexData(c), Specials(), 0.2),
               [](Argument& out, int64_t i, Complex z) { ExpectComplex(out, i, -z); });
}

OP_TEST(aclnnReciprocal, Complex) {
  ComplexUnary(c, false, ComplexData(c, 0.5), [](Argument& out, int64_t i, Complex z) {
    if (z == Real{0}) return ExpectComplex(out, i, {kInf, kNan});
    NearComplex(0.51, 5, [](Complex w) { return std::conj(w) / std::norm(w); })(out, i, z);
  });
}

OP_TEST(aclnnSign, Complex) {
  ComplexUnary(c, false, ComplexData(c, 0.5),
               NearComplex(0.51, 2, [](Complex z) { return z == Real{0} ? z : z / std::abs(z); }));
}

OP_TEST(aclnnSqrt, Complex) {
  ComplexUnary(c, false, ComplexData(c, 0.5),
               NearComplex(1.5, 3, [](Complex z) { return std::sqrt(z); }));
}

void ComplexExp(Call& c, bool in_place) {
  ComplexUnary(c, in_place, InBothParts(Mix(Uniform(-9, 9), Uniform(-110, 110), 0.2)),
               NearComplex(12, 12, [](Complex z) { return std::exp(z); }));
}
OP_TEST(aclnnExp, Complex) { ComplexExp(c, false); }
OP_TEST(aclnnInplaceExp, Complex) { ComplexExp(c, true); }

OP_TEST(aclnnAbs, Complex) {
  const Argument& self = ComplexInput(c, false, ComplexData(c, 0.5)).WithSpecials();
  Argument& out = c.Out("out", c.Chance(0.8) ? PartOf(self.dtype) : self.dtype, self.shape)
                      .ExactShape()
                      .RefusesDTypes({ACL_INT64});
  if (!c.Run()) return;
  int64_t i = 0;
  for (const Complex z : ComplexValues(self, self.shape)) {
    const Real right = std::hypot(z.real(), z.imag());
    ExpectComplexNear(out, i++, self.dtype, right, self.dtype == ACL_COMPLEX64 ? 0.51 : 1.5,
                      std::isfinite(right) ? right : 0);
  }
}

OP_TEST(aclnnAngleV2, Complex) {
  const Argument& self = ComplexInput(c, false, ComplexData(c, 0.5)).WithSpecials();
  Argument& out = c.Out("out", PartOf(self.dtype), self.shape).RefusesDTypes(kComplexes);
  if (!c.Run()) return;
  int64_t i = 0;
  for (const Complex z : ComplexValues(self, self.shape)) out.ExpectUlps(i++, std::arg(z), 3);
}

// Parts on the axes and the branch cuts, next to the branch points, and of sizes up to 2^reach.
Distribution PartsUpTo(int reach) {
  const Distribution sizes = Formula("any size", [reach](Draw& draw) {
    const double fraction = 2 * draw.rng.Unit() - 1;
    const double x = std::ldexp(fraction, reach - static_cast<int>(draw.rng.Below(reach + 30)));
    return draw.rng.Below(4) == 0
               ? x + std::copysign(1, fraction) * (draw.rng.Below(2) == 0 ? 1 : -1)
               : x;
  });
  return InBothParts(Mix(Mix(Uniform(-4, 4), sizes, 0.5), OneOf({0, -0.0, 1, -1}), 0.1));
}
Distribution ModerateParts() { return PartsUpTo(6); }
Distribution WideParts() { return PartsUpTo(120); }

// The references take microseconds, so there is no large call.
void ComplexFunction(Call& c, const Distribution& data, const ComplexCheck& check) {
  c.Rounds(2);
  const Argument& self = c.In("self", kComplexes[c.round()], {20000}, data);
  Argument& out = c.Out("out", self.dtype, self.shape);
  if (!c.Run()) return;
  int64_t i = 0;
  for (const Complex z : ComplexValues(self, self.shape)) check(out, i++, z);
}

void ComplexFunction(Call& c, const Distribution& data, double ulps, Complex (*formula)(Complex)) {
  ComplexFunction(c, data, NearComplex(ulps, ulps, formula));
}

// Near 0, 1 + z would lose digits.
Complex Log1pOf(Complex z) {
  if (std::abs(z) > 0.5) return std::log(Complex(1 + z.real(), z.imag()));
  return Real{2} * std::atanh(z / (Real{2} + z));
}

OP_EXAMPLE(aclnnRsqrt, Complex) {
  ComplexFunction(c, WideParts(), 5, [](Complex z) { return Real{1} / std::sqrt(z); });
}
OP_EXAMPLE(aclnnLog, Complex) {
  ComplexFunction(c, WideParts(), 4, [](Complex z) { return std::log(z); });
}
OP_EXAMPLE(aclnnLog2, Complex) {
  ComplexFunction(c, WideParts(), 5,
                  [](Complex z) { return std::log(z) / std::numbers::ln2_v<Real>; });
}
OP_EXAMPLE(aclnnLog10, Complex) {
  ComplexFunction(c, WideParts(), 5, [](Complex z) { return std::log10(z); });
}
OP_EXAMPLE(aclnnLog1p, Complex) {
  ComplexFunction(c, WideParts(), 5, [](Complex z) { return Log1pOf(z); });
}
OP_EXAMPLE(aclnnSigmoid, Complex) {
  ComplexFunction(c, ModerateParts(), 12,
                  [](Complex z) { return Real{1} / (Real{1} + std::exp(-z)); });
}
OP_EXAMPLE(aclnnSin, Complex) {
  ComplexFunction(c, ModerateParts(), 6, [](Complex z) { return std::sin(z); });
}
OP_EXAMPLE(aclnnCos, Complex) {
  ComplexFunction(c, ModerateParts(), 6, [](Complex z) { return std::cos(z); });
}
OP_EXAMPLE(aclnnTan, Complex) {
  ComplexFunction(c, ModerateParts(), 12, [](Complex z) { return std::tan(z); });
}
OP_EXAMPLE(aclnnAsin, Complex) {
  ComplexFunction(c, WideParts(), 8, [](Complex z) { return std::asin(z); });
}
OP_EXAMPLE(aclnnAcos, Complex) {
  ComplexFunction(c, WideParts(), 8, [](Complex z) { return std::acos(z); });
}
OP_EXAMPLE(aclnnAtan, Complex) {
  ComplexFunction(c, WideParts(), 8, [](Complex z) { return std::atan(z); });
}
OP_EXAMPLE(aclnnSinh, Complex) {
  ComplexFunction(c, ModerateParts(), 6, [](Complex z) { return std::sinh(z); });
}
OP_EXAMPLE(aclnnCosh, Complex) {
  ComplexFunction(c, ModerateParts(), 6, [](Complex z) { return std::cosh(z); });
}
OP_EXAMPLE(aclnnTanh, Complex) {
  ComplexFunction(c, ModerateParts(), 12, [](Complex z) { return std::tanh(z); });
}
OP_EXAMPLE(aclnnAsinh, Complex) {
  ComplexFunction(c, WideParts(), 8, [](Complex z) { return std::asinh(z); });
}
OP_EXAMPLE(aclnnAcosh, Complex) {
  ComplexFunction(c, WideParts(), 8, [](Complex z) { return std::acosh(z); });
}
OP_EXAMPLE(aclnnAtanh, Complex) {
  ComplexFunction(c, WideParts(), 8, [](Complex z) { return std::atanh(z); });
}
OP_EXAMPLE(aclnnExpm1, Complex) {
  ComplexFunction(c, ModerateParts(), 12, [](Complex z) {
    return Real{2} * std::exp(z / Real{2}) * std::sinh(z / Real{2});
  });
}

// These round the product of z and a constant, which their bounds allow for.
OP_EXAMPLE(aclnnExp2, Complex) {
  ComplexFunction(c, ModerateParts(), [](Argument& out, int64_t i, Complex z) {
    const Complex right = std::exp(z * std::numbers::ln2_v<Real>);
    ExpectComplexNear(out, i, out.dtype, right, 12 + std::fabs(z.imag()), std::abs(right));
  });
}
OP_EXAMPLE(aclnnSinc, Complex) {
  ComplexFunction(c, PartsUpTo(4), [](Argument& out, int64_t i, Complex z) {
    if (z == Real{0}) return ExpectComplex(out, i, 1);
    const Complex angle = z * std::numbers::pi_v<Real>;
    const Complex right = std::sin(angle) / angle;
    ExpectComplexNear(out, i, out.dtype, right, 12,
                      std::abs(right) + std::abs(std::cos(angle)) / 4);
  });
}

OP_EXAMPLE(aclnnLog, OfARealNumberStaysReal) {
  c.In("self", ACL_FLOAT, {2}, Values({1, -1}));
  Argument& out = c.Out("out", ACL_COMPLEX64, {2});
  if (!c.Run()) return;
  ExpectComplex(out, 0, 0);
  ExpectComplex(out, 1, kNan);
}

}  // namespace
}  // namespace foothill::test::unary
