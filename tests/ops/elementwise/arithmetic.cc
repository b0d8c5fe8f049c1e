#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_add_relu.h"
#include "aclnnop/aclnn_div.h"
#include "aclnnop/aclnn_mul.h"
#include "aclnnop/aclnn_rsub.h"
#include "aclnnop/aclnn_sub.h"
#include "elementwise/operands.h"

namespace foothill::test {
namespace {

// If `reversed`, alpha scales self and not other.
void Sum(Call& c, int form, int sign, bool reversed = false) {
  const DTypes& dtypes = sign > 0 ? kWithBool : kNumbers;
  Pair x(c, form, dtypes, dtypes);
  const bool whole = IsInteger(x.result);
  Argument& alpha =
      whole ? c.Scalar("alpha", c.Pick({1, 1, 0, 3, -2}), c.Pick({ACL_INT64, ACL_FLOAT}))
            : c.Scalar("alpha", c.Pick({1.0, 1.0, -1.0, 0.3, -0.7}));
  if (whole && alpha.dtype == ACL_FLOAT) alpha.Refuses({0.5, kNan, kInf});
  if (sign < 0) x.self.RefusesDTypes({ACL_BOOL});
  if (x.self.IsWritten()) MayBeComplex(x.self);
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  const Real factor = x.result == ACL_BOOL ? Real(alpha.value != 0) : sign * alpha.value;
  x.ForEach(Working(x.result), [&](int64_t i, Real a, Real b) {
    if (reversed) std::swap(a, b);
    if (whole)
      return ExpectNear(out, i, x.result,
                        Wrapped(x.result, Modular(a) + Modular(factor) * Modular(b)));
    // The product may be rounded on its own. A scalar enters it with all its digits.
    if (!reversed && !x.other.IsTensor() && std::fabs(factor) != 1) b = x.other.value;
    const double slack =
        std::fabs(factor) == 1 ? 0 : Ulp(Working(x.result), static_cast<double>(factor * b));
    ExpectNear(out, i, x.result, a + factor * b, kRounded, slack);
  });
}
OP_TEST(aclnnAdd) { Sum(c, kPlain, 1); }
OP_TEST(aclnnAdds) { Sum(c, kScalar, 1); }
OP_TEST(aclnnInplaceAdd) { Sum(c, kInPlace, 1); }
OP_TEST(aclnnInplaceAdds) { Sum(c, kInPlace | kScalar, 1); }
OP_TEST(aclnnSub) { Sum(c, kPlain, -1); }
OP_TEST(aclnnSubs) { Sum(c, kScalar, -1); }
OP_TEST(aclnnRsubs) { Sum(c, kScalar, -1, true); }
OP_TEST(aclnnRsub) { Sum(c, kPlain, -1, true); }
OP_TEST(aclnnAddV3) { Sum(c, kScalarSelf, 1); }
OP_TEST(aclnnInplaceSub) { Sum(c, kInPlace, -1); }
OP_TEST(aclnnInplaceSubs) { Sum(c, kInPlace | kScalar, -1); }

void RectifiedSum(Call& c, int form) {
  Pair x(c, form, kNumbers, kNumbers);
  const Real alpha = c.Scalar("alpha", c.Pick({1, 1, -1}), ACL_INT64).value;
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  x.ForEach(Working(x.result), [&](int64_t i, Real a, Real b) {
    const Real sum = IsInteger(x.result)
                         ? Wrapped(x.result, Modular(a) + Modular(alpha) * Modular(b))
                         : a + alpha * b;
    ExpectNear(out, i, x.result, sum <= 0 ? 0 : sum, kRounded);
  });
}
OP_TEST(aclnnAddRelu) { RectifiedSum(c, kPlain); }
OP_TEST(aclnnInplaceAddRelu) { RectifiedSum(c, kInPlace); }

void Product(Call& c, int form) {
  Pair x(c, form, kWithBool, kWithBool);
  if (x.self.IsWritten()) MayBeComplex(x.self);
  Argument& out = x.Out(c);
  if (x.self.IsWritten() && IsInteger(x.result))
    c.Refuses("selfRef", [&] { x.other.dtype = ACL_FLOAT; });
  if (!c.Run()) return;
  x.ForEach(Working(x.result), [&](int64_t i, Real a, Real b) {
    const Real right = IsInteger(x.result) ? Wrapped(x.result, Modular(a) * Modular(b)) : a * b;
    ExpectNear(out, i, x.result, right, kRounded);
  });
}
OP_TEST(aclnnMul) { Product(c, kPlain); }
OP_TEST(aclnnInplaceMul) { Product(c, kInPlace); }
OP_TEST(aclnnMuls) { Product(c, kScalar); }
OP_TEST(aclnnInplaceMuls) { Product(c, kInPlace | kScalar); }

void Quotient(Call& c, int form) {
  Pair x(c, form, (form & kInPlace) != 0 ? kReals : kWithBool, kWithBool);
  x.result = Floating(x.result);
  if (x.self.IsWritten()) MayBeComplex(x.self);
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  x.ForEach(Working(x.result),
            [&](int64_t i, Real a, Real b) { ExpectNear(out, i, x.result, a / b, kRounded); });
}
OP_TEST(aclnnDiv) { Quotient(c, kPlain); }
OP_TEST(aclnnDivs) { Quotient(c, kScalar); }
OP_TEST(aclnnInplaceDiv) { Quotient(c, kInPlace); }
OP_TEST(aclnnInplaceDivs) { Quotient(c, kInPlace | kScalar); }

Argument& ExtremeSelf(Call& c) {
  c.Rounds(100);
  return c.InOut("selfRef", c.Pick({ACL_FLOAT, ACL_FLOAT, ACL_DOUBLE, ACL_BF16}), {200},
                 Extremes(c));
}

OP_EXAMPLE(aclnnInplaceMuls, Extremes) {
  Argument& x = ExtremeSelf(c);
  const Real factor = ExtremeScalar(c, "other", x.dtype);
  if (!c.Run()) return;
  for (int64_t i = 0; i < x.count(); ++i) ExpectNear(x, i, x.dtype, x[i] * factor, kRounded);
}

OP_EXAMPLE(aclnnInplaceDivs, Extremes) {
  Argument& x = ExtremeSelf(c);
  const Real divisor = ExtremeScalar(c, "other", x.dtype);
  if (!c.Run()) return;
  for (int64_t i = 0; i < x.count(); ++i) ExpectNear(x, i, x.dtype, x[i] / divisor, kRounded);
}

void ExpectShifted(Argument& x, int64_t i, Real shift) {
  ExpectNear(x, i, x.dtype, x[i] + shift, kRounded,
             2 * Ulp(Working(x.dtype), static_cast<double>(shift / 2)));
}

OP_EXAMPLE(aclnnInplaceAdd, Extremes) {
  Argument& x = ExtremeSelf(c);
  const Argument& other = c.In("other", x.dtype, x.shape, Extremes(c));
  const Real alpha = ExtremeScalar(c, "alpha", x.dtype);
  if (!c.Run()) return;
  for (int64_t i = 0; i < x.count(); ++i) ExpectShifted(x, i, alpha * other[i]);
}

// alpha times other overflows, and the sum does not.
void VerifyOverflowingShift(Call& c, bool is_scalar) {
  c.Rounds(2);
  const aclDataType dtype = c.round() == 0 ? ACL_FLOAT : ACL_DOUBLE;
  const double large = std::ldexp(1.5, Info(dtype).max_exponent);
  Argument& x = c.InOut("selfRef", dtype, {1}, Values({-large}));
  is_scalar ? c.Scalar("other", large, dtype) : c.In("other", dtype, {1}, Values({large}));
  c.Scalar("alpha", 2);
  if (c.Run()) x.Expect(0, large);
}
OP_EXAMPLE(aclnnInplaceAdd, AProductThatOverflows) { VerifyOverflowingShift(c, false); }
OP_EXAMPLE(aclnnInplaceAdds, AProductThatOverflows) { VerifyOverflowingShift(c, true); }

// Every pair of dtypes, with and without axes: the wrapping of the sum shows the result's dtype.
OP_EXAMPLE(aclnnAdd, PromotesEveryPair) {
  c.Rounds(200);
  Argument& a = c.In("self", kWithBool[c.round() % 10], {70}, AnyBits());
  Argument& b =
      c.In("other", kWithBool[c.round() / 10 % 10], c.round() < 100 ? a.shape : Shape{}, AnyBits());
  c.Scalar("alpha", 1);
  Argument& out = c.Out("out", ACL_DOUBLE, a.shape);
  if (!c.Run()) return;
  const aclDataType dtype = Working(ResultOf(a, b));
  const std::vector<Real> x = Entering(a, a.shape, dtype), y = Entering(b, a.shape, dtype);
  for (int64_t i = 0; i < out.count(); ++i) {
    ExpectNear(out, i, dtype,
               IsInteger(dtype) ? Wrapped(dtype, Modular(x[i]) + Modular(y[i])) : x[i] + y[i],
               kRounded);
  }
}

}  // namespace
}  // namespace foothill::test
