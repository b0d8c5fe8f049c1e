// The elementwise operators on complex numbers.

#include "harness/complex.h"

#include <cmath>
#include <functional>

#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_addcdiv.h"
#include "aclnnop/aclnn_addcmul.h"
#include "aclnnop/aclnn_complex.h"
#include "aclnnop/aclnn_div.h"
#include "aclnnop/aclnn_eq_scalar.h"
#include "aclnnop/aclnn_eq_tensor.h"
#include "aclnnop/aclnn_isfinite.h"
#include "aclnnop/aclnn_lerp_scalar.h"
#include "aclnnop/aclnn_lerp_tensor.h"
#include "aclnnop/aclnn_mul.h"
#include "aclnnop/aclnn_ne_scalar.h"
#include "aclnnop/aclnn_ne_tensor.h"
#include "aclnnop/aclnn_pow.h"
#include "aclnnop/aclnn_pow_tensor_tensor.h"
#include "aclnnop/aclnn_rsub.h"
#include "aclnnop/aclnn_s_where.h"
#include "aclnnop/aclnn_sub.h"
#include "elementwise/operands.h"

namespace foothill::test {
namespace {

Argument& ComplexSelf(Call& c, bool in_place, aclDataType dtype, const Shape& shape,
                      const Distribution& data) {
  c.Rounds(20);
  return in_place ? c.InOut("selfRef", dtype, shape, data) : c.In("self", dtype, shape, data);
}

// Declares self and other, of which at least one is complex.
struct ComplexPair {
  ComplexPair(Call& c, int form, double extremes = 0, const char* name = "other")
      : shapes((form & kScalar) != 0 ? Broadcast(c.AnyShape())
                                     : c.BroadcastShapes(form == kInPlace)),
        self(ComplexSelf(c, (form & kInPlace) != 0, c.DType(kComplexes), shapes.first,
                         ComplexData(c, extremes))),
        other((form & kScalar) != 0 ? ComplexScalar(c, name)
                                    : c.In(name, c.DType(kComplexPartners), shapes.second,
                                           ComplexData(c, extremes))) {
    if (!self.IsWritten() && IsComplex(other.dtype) && c.Chance(0.25))
      self.dtype = c.Pick({ACL_FLOAT, ACL_DOUBLE, ACL_FLOAT16});
    result = ComplexResultOf(self, other);
  }

  Argument& Out(Call& c) const {
    if (self.IsWritten()) return self;
    return c.Out("out", result, shapes.result).ExactShape().RefusesDTypes({ACL_DOUBLE, ACL_INT64});
  }

  void ForEach(const std::function<void(int64_t, Complex, Complex)>& body) const {
    const std::vector<Complex> a = ComplexValues(self, shapes.result, result);
    const std::vector<Complex> b = ComplexValues(other, shapes.result, result);
    for (int64_t i = 0; i < std::ssize(a); ++i) body(i, a[i], b[i]);
  }

  Broadcast shapes;
  Argument& self;
  Argument& other;
  aclDataType result;
};

void ComplexSum(Call& c, int form, Real sign, bool reversed = false) {
  const ComplexPair x(c, form);
  const Argument& alpha = c.Chance(0.5) ? c.Scalar("alpha", 1) : ComplexScalar(c, "alpha");
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  const Complex factor = sign * ComplexValues(alpha, {}, x.result)[0];
  x.ForEach([&](int64_t i, Complex a, Complex b) {
    if (reversed) std::swap(a, b);
    const Complex right = a + factor * b;
    if (factor == sign)
      return ExpectComplexNear(out, i, x.result, right, kRounded, std::abs(right));
    ExpectComplexNear(out, i, x.result, right, 2, std::abs(a) + std::abs(factor * b));
  });
}
OP_TEST(aclnnAdd, Complex) { ComplexSum(c, kPlain, 1); }
OP_TEST(aclnnAdds, Complex) { ComplexSum(c, kScalar, 1); }
OP_TEST(aclnnInplaceAdd, Complex) { ComplexSum(c, kInPlace, 1); }
OP_TEST(aclnnInplaceAdds, Complex) { ComplexSum(c, kInPlace | kScalar, 1); }
OP_TEST(aclnnSub, Complex) { ComplexSum(c, kPlain, -1); }
OP_TEST(aclnnSubs, Complex) { ComplexSum(c, kScalar, -1); }
OP_TEST(aclnnRsubs, Complex) { ComplexSum(c, kScalar, -1, true); }
OP_TEST(aclnnRsub, Complex) { ComplexSum(c, kPlain, -1, true); }
OP_TEST(aclnnInplaceSub, Complex) { ComplexSum(c, kInPlace, -1); }
OP_TEST(aclnnInplaceSubs, Complex) { ComplexSum(c, kInPlace | kScalar, -1); }

void ComplexProduct(Call& c, int form) {
  const ComplexPair x(c, form);
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  x.ForEach([&](int64_t i, Complex a, Complex b) {
    const Complex right = IsComplex(x.other.dtype) ? a * b : a * b.real();
    ExpectComplexNear(out, i, x.result, right, 1.5, std::abs(right));
  });
}
OP_TEST(aclnnMul, Complex) { ComplexProduct(c, kPlain); }
OP_TEST(aclnnMuls, Complex) { ComplexProduct(c, kScalar); }
OP_TEST(aclnnInplaceMul, Complex) { ComplexProduct(c, kInPlace); }
OP_TEST(aclnnInplaceMuls, Complex) { ComplexProduct(c, kInPlace | kScalar); }

OP_EXAMPLE(aclnnMul, ByTheConjugateIsReal) {
  c.In("self", ACL_COMPLEX64, {40}, InBothParts(Values({0.1})));
  c.In("other", ACL_COMPLEX64, {}, BitPatterns({0xBDCCCCCD3DCCCCCD}));  // 0.1 - 0.1 i
  Argument& out = c.Out("out", ACL_COMPLEX64, {40});
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) ExpectComplex(out, i, 2 * (0.1F * 0.1F));
}

OP_EXAMPLE(aclnnDiv, RealOperandsIntoAComplexOut) {
  c.In("self", ACL_INT32, {2}, Values({3, -1}));
  c.In("other", ACL_FLOAT, {2}, Values({2, 0}));
  Argument& out = c.Out("out", ACL_COMPLEX128, {2});
  if (!c.Run()) return;
  ExpectComplex(out, 0, 1.5);
  ExpectComplex(out, 1, -kInf);
}

bool IsFinite(Complex z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); }

// Only a real divisor of zero has a sign.
void ExpectQuotient(Argument& out, int64_t i, aclDataType result, Complex a, Complex b,
                    bool is_real = false) {
  if (b == Real{0}) return ExpectComplex(out, i, a / (is_real ? b.real() : 0));
  const Complex right = is_real ? a / b.real() : a * std::conj(b) / std::norm(b);
  ExpectComplexNear(out, i, result, right, result == ACL_COMPLEX64 ? 0.51 : 5, std::abs(right));
}

void ComplexQuotient(Call& c, int form, bool has_mode = false) {
  const ComplexPair x(c, form, 0.5);
  // An operand that the result's dtype cannot hold has no finite value to divide.
  for (Argument* operand : {&x.self, &x.other}) {
    if (SizeOf(PartOf(operand->dtype)) > SizeOf(PartOf(x.result))) operand->data = ComplexData(c);
  }
  if (has_mode) c.Value("mode", 0).Refuses({1, 2});
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  x.ForEach([&](int64_t i, Complex a, Complex b) {
    ExpectQuotient(out, i, x.result, a, b, !IsComplex(x.other.dtype));
  });
}
OP_TEST(aclnnDiv, Complex) { ComplexQuotient(c, kPlain); }
OP_TEST(aclnnDivs, Complex) { ComplexQuotient(c, kScalar); }
OP_TEST(aclnnInplaceDiv, Complex) { ComplexQuotient(c, kInPlace); }
OP_TEST(aclnnInplaceDivs, Complex) { ComplexQuotient(c, kInPlace | kScalar); }
OP_TEST(aclnnDivMod, Complex) { ComplexQuotient(c, kPlain, true); }
OP_TEST(aclnnInplaceDivMods, Complex) { ComplexQuotient(c, kInPlace | kScalar, true); }

void ComplexScaledTerm(Call& c, int form, bool divides) {
  const ComplexPair x(c, form, 0, "tensor1");
  const Argument& second = c.In("tensor2", x.result, x.self.shape, InBothParts(Uniform(1, 9)));
  const Argument& value = ComplexScalar(c, "value");
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  const Complex factor = ComplexValues(value, {}, x.result)[0];
  const std::vector<Complex> d = ComplexValues(second, out.shape);
  x.ForEach([&](int64_t i, Complex a, Complex b) {
    const Complex term = factor * (divides ? b / d[i] : b * d[i]);
    ExpectComplexNear(out, i, x.result, a + term, 8, std::abs(a) + std::abs(term));
  });
}
OP_TEST(aclnnAddcmul, Complex) { ComplexScaledTerm(c, kPlain, false); }
OP_TEST(aclnnAddcdiv, Complex) { ComplexScaledTerm(c, kPlain, true); }

void ComplexLerp(Call& c, bool scalar_weight) {
  const Argument& self = ComplexSelf(c, false, c.DType(kComplexes), c.AnyShape(), ComplexData(c));
  const Argument& end = c.In("end", self.dtype, self.shape, self.data);
  const Argument& weight = scalar_weight ? ComplexScalar(c, "weight")
                                         : c.In("weight", self.dtype, self.shape, self.data);
  Argument& out = c.Out("out", self.dtype, self.shape);
  if (!c.Run()) return;
  const std::vector<Complex> a = ComplexValues(self, out.shape), b = ComplexValues(end, out.shape);
  const std::vector<Complex> w = ComplexValues(weight, out.shape, out.dtype);
  for (int64_t i = 0; i < out.count(); ++i) {
    const Complex step = w[i] * (b[i] - a[i]);
    ExpectComplexNear(out, i, out.dtype, a[i] + step, 4, std::abs(a[i]) + std::abs(step));
  }
}
OP_TEST(aclnnLerp, Complex) { ComplexLerp(c, false); }
OP_TEST(aclnnLerps, Complex) { ComplexLerp(c, true); }

void ExpectComplexPower(Argument& out, int64_t i, aclDataType result, Complex z, Complex w) {
  if (w == Real{0}) return ExpectComplexNear(out, i, result, 1, kRounded, 1);
  if (z == Real{0}) return ExpectComplexNear(out, i, result, 0, kRounded, 0);
  const Complex logarithm = std::log(z), right = std::exp(w * logarithm);
  // The error of the logarithm grows with the exponent.
  const Real ulps = result == ACL_COMPLEX64 ? 4 : 12 + 8 * std::abs(w) * (1 + std::abs(logarithm));
  ExpectComplexNear(out, i, result, right, static_cast<double>(ulps), std::abs(right));
}

// The real part of an exponent is never negative, so no power is infinite.
void ComplexPower(Call& c, int form) {
  const ComplexPair x(c, form, 0, "exponent");
  const auto in_parts = [](const Argument& tensor, const Distribution& part) {
    return IsComplex(tensor.dtype) ? InBothParts(part) : part;
  };
  x.self.data = in_parts(x.self, OneOf({0, 1, -1, 0.3, -2.5, 4}));
  x.other.data = in_parts(x.other, OneOf({0.5, 1, 2, 1.25}));
  if (!x.other.IsTensor()) {
    x.other.value = c.Pick({0, 1, 2, 3, 5});
    if (x.other.value == 0 || c.Chance(0.5)) x.other.imaginary = 0;
  }
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  x.ForEach([&](int64_t i, Complex z, Complex w) { ExpectComplexPower(out, i, x.result, z, w); });
}
OP_EXAMPLE(aclnnPowTensorTensor, Complex) { ComplexPower(c, kPlain); }
OP_EXAMPLE(aclnnInplacePowTensorTensor, Complex) { ComplexPower(c, kInPlace); }
OP_EXAMPLE(aclnnPowTensorScalar, Complex) { ComplexPower(c, kScalar); }
OP_EXAMPLE(aclnnInplacePowTensorScalar, Complex) { ComplexPower(c, kInPlace | kScalar); }

OP_EXAMPLE(aclnnPowScalarTensor, Complex) {
  c.Rounds(10);
  Argument& base = c.Scalar("self", -1.5, ACL_COMPLEX128);
  base.imaginary = c.Pick({0.0, 0.25});
  const Argument& exponent =
      c.In("exponent", c.Pick(kComplexes), {70}, InBothParts(Uniform(-3, 3)));
  Argument& out = c.Out("out", exponent.dtype, exponent.shape);
  if (!c.Run()) return;
  int64_t i = 0;
  for (const Complex w : ComplexValues(exponent, out.shape))
    ExpectComplexPower(out, i++, out.dtype, {base.value, base.imaginary}, w);
}

OP_TEST(aclnnSWhere, Complex) {
  Argument& condition = c.In("condition", ACL_BOOL, {}, Truths());
  const ComplexPair x(c, kPlain);
  condition.shape = x.self.shape;
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  const std::vector<Real> chooses = condition.BroadcastTo(out.shape);
  x.ForEach(
      [&](int64_t i, Complex a, Complex b) { ExpectComplex(out, i, chooses[i] != 0 ? a : b); });
}

void ComplexCompare(Call& c, int form, bool equal) {
  const ComplexPair x(c, form);
  x.self.data = x.other.data = InBothParts(OneOf({0, -0.0, 0.1, 1, kNan}));
  if (!x.other.IsTensor()) {
    x.other.value = RoundedTo(PartOf(x.other.dtype), c.Pick({0.0, 0.1}));
    if (IsComplex(x.other.dtype)) x.other.imaginary = c.Pick({0.0, 1.0});
  }
  Argument& out = x.self.IsWritten()
                      ? x.self
                      : c.Out("out", c.Pick({ACL_BOOL, ACL_BOOL, ACL_FLOAT}), x.shapes.result);
  if (!c.Run()) return;
  x.ForEach([&](int64_t i, Complex a, Complex b) { out.Expect(i, Real((a == b) == equal)); });
}
OP_TEST(aclnnEqTensor, Complex) { ComplexCompare(c, kPlain, true); }
OP_TEST(aclnnEqScalar, Complex) { ComplexCompare(c, kScalar, true); }
OP_TEST(aclnnNeTensor, Complex) { ComplexCompare(c, kPlain, false); }
OP_TEST(aclnnNeScalar, Complex) { ComplexCompare(c, kScalar, false); }
OP_TEST(aclnnInplaceEqTensor, Complex) { ComplexCompare(c, kInPlace, true); }
OP_TEST(aclnnInplaceNeScalar, Complex) { ComplexCompare(c, kInPlace | kScalar, false); }

OP_TEST(aclnnIsFinite, Complex) {
  const Argument& self = ComplexSelf(c, false, c.DType(kComplexes), c.AnyShape(), Specials());
  Argument& out = c.Out("out", ACL_BOOL, self.shape).ExactShape();
  if (!c.Run()) return;
  int64_t i = 0;
  for (const Complex z : ComplexValues(self, self.shape)) out.Expect(i++, Real(IsFinite(z)));
}

OP_TEST(aclnnComplex) {
  const auto [real, imag] = c.BroadcastPair("real", "imag", kReals, Uniform(-9, 9));
  Argument& out = c.Out("out", c.Pick(kComplexes), BroadcastOf(real.shape, imag.shape))
                      .ExactShape()
                      .RefusesAllBut(kComplexes);
  if (!c.Run()) return;
  const std::vector<Real> x = Entering(real, out.shape, PartOf(out.dtype));
  const std::vector<Real> y = Entering(imag, out.shape, PartOf(out.dtype));
  for (int64_t i = 0; i < out.count(); ++i) ExpectComplex(out, i, {x[i], y[i]});
}

}  // namespace
}  // namespace foothill::test
