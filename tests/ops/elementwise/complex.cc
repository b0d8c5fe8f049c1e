// The elementwise operators on complex numbers.

#include "harness/complex.h"

#include <cmath>
#include <functional>

#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_complex.h"
#include "aclnnop/aclnn_div.h"
#include "aclnnop/aclnn_eq_scalar.h"
#include "aclnnop/aclnn_eq_tensor.h"
#include "aclnnop/aclnn_isfinite.h"
#include "aclnnop/aclnn_mul.h"
#include "aclnnop/aclnn_ne_scalar.h"
#include "aclnnop/aclnn_ne_tensor.h"
#include "aclnnop/aclnn_rsub.h"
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
  ComplexPair(Call& c, int form, double extremes = 0)
      : shapes((form & kScalar) != 0 ? Broadcast(c.AnyShape())
                                     : c.BroadcastShapes(form == kInPlace)),
        self(ComplexSelf(c, (form & kInPlace) != 0, c.DType(kComplexes), shapes.first,
                         ComplexData(c, extremes))),
        other((form & kScalar) != 0 ? ComplexScalar(c, "other")
                                    : c.In("other", c.DType(kComplexPartners), shapes.second,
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

void ComplexQuotient(Call& c, int form) {
  const ComplexPair x(c, form, 0.5);
  // An operand that the result's dtype cannot hold has no finite value to divide.
  for (Argument* operand : {&x.self, &x.other}) {
    if (SizeOf(PartOf(operand->dtype)) > SizeOf(PartOf(x.result))) operand->data = ComplexData(c);
  }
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

void ComplexCompare(Call& c, int form, bool equal) {
  const ComplexPair x(c, form);
  x.self.data = x.other.data = InBothParts(OneOf({0, -0.0, 0.1, 1, kNan}));
  if (form == kScalar) {
    x.other.value = RoundedTo(PartOf(x.other.dtype), c.Pick({0.0, 0.1}));
    if (IsComplex(x.other.dtype)) x.other.imaginary = c.Pick({0.0, 1.0});
  }
  Argument& out = c.Out("out", c.Pick({ACL_BOOL, ACL_BOOL, ACL_FLOAT}), x.shapes.result);
  if (!c.Run()) return;
  x.ForEach([&](int64_t i, Complex a, Complex b) { out.Expect(i, Real((a == b) == equal)); });
}
OP_TEST(aclnnEqTensor, Complex) { ComplexCompare(c, kPlain, true); }
OP_TEST(aclnnEqScalar, Complex) { ComplexCompare(c, kScalar, true); }
OP_TEST(aclnnNeTensor, Complex) { ComplexCompare(c, kPlain, false); }
OP_TEST(aclnnNeScalar, Complex) { ComplexCompare(c, kScalar, false); }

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
