#include "aclnnop/aclnn_abs.h"
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_clamp.h"
#include "aclnnop/aclnn_div.h"
#include "aclnnop/aclnn_eq_tensor.h"
#include "aclnnop/aclnn_gt_scalar.h"
#include "aclnnop/aclnn_mul.h"
#include "aclnnop/aclnn_neg.h"
#include "aclnnop/aclnn_pow.h"
#include "aclnnop/aclnn_pow_tensor_tensor.h"
#include "aclnnop/aclnn_relu.h"
#include "aclnnop/aclnn_sign.h"
#include "aclnnop/aclnn_sub.h"
#include "aclnnop/aclnn_threshold.h"
#include "elementwise/operands.h"

namespace foothill::test {
namespace {

enum Form : uint8_t { kPlain = 0, kInPlace = 1, kScalar = 2 };

// Declares self and other.
struct Pair {
  Pair(Call& c, int form, const DTypes& first, const DTypes& second)
      : Pair(c, form, first, second,
             (form & kScalar) != 0 ? Broadcast(c.AnyShape())
                                   : c.BroadcastShapes(form == kInPlace)) {}
  Pair(Call& c, int form, const DTypes& first, const DTypes& second, const Broadcast& shapes)
      : shape(shapes.result),
        self(Self(c, (form & kInPlace) != 0, c.DType(first), shapes.first)),
        other((form & kScalar) != 0 ? AnyScalar(c, "other", self, second)
                                    : Other(c, "other", self, shapes.second, second)),
        result(ResultOf(self, other)) {}

  Argument& Out(Call& c) const { return self.IsWritten() ? self : OutFor(c, result, shape); }

  template <class Body>
  void ForEach(aclDataType dtype, const Body& body) const {
    const std::vector<Real> a = Entering(self, shape, dtype), b = Entering(other, shape, dtype);
    for (int64_t i = 0; i < std::ssize(a); ++i) body(i, a[i], b[i]);
  }

  Shape shape;
  Argument& self;
  Argument& other;
  aclDataType result;
};

void Sum(Call& c, int form, int sign) {
  const DTypes& dtypes = sign > 0 ? kWithBool : kNumbers;
  const Pair x(c, form, dtypes, dtypes);
  const bool whole = IsInteger(x.result);
  Argument& alpha =
      whole ? c.Scalar("alpha", c.Pick({1, 1, 0, 3, -2}), c.Pick({ACL_INT64, ACL_FLOAT}))
            : c.Scalar("alpha", c.Pick({1.0, 1.0, -1.0, 0.3, -0.7}));
  if (whole && alpha.dtype == ACL_FLOAT) alpha.Refuses({0.5, kNan, kInf});
  if (sign < 0) x.self.RefusesDTypes({ACL_BOOL});
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  const Real factor = x.result == ACL_BOOL ? Real(alpha.value != 0) : sign * alpha.value;
  x.ForEach(Working(x.result), [&](int64_t i, Real a, Real b) {
    if (whole)
      return ExpectNear(out, i, x.result,
                        Wrapped(x.result, Modular(a) + Modular(factor) * Modular(b)));
    // The product may be rounded on its own.
    const double slack =
        std::fabs(factor) == 1 ? 0 : Ulp(Working(x.result), static_cast<double>(factor * b));
    ExpectNear(out, i, x.result, a + factor * b, kRounded, slack);
  });
}
OP_TEST(aclnnAdd) { Sum(c, kPlain, 1); }
OP_TEST(aclnnInplaceAdd) { Sum(c, kInPlace, 1); }
OP_TEST(aclnnInplaceAdds) { Sum(c, kInPlace | kScalar, 1); }
OP_TEST(aclnnSub) { Sum(c, kPlain, -1); }
OP_TEST(aclnnInplaceSub) { Sum(c, kInPlace, -1); }
OP_TEST(aclnnInplaceSubs) { Sum(c, kInPlace | kScalar, -1); }

void Product(Call& c, int form) {
  const Pair x(c, form, kWithBool, kWithBool);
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
  Pair x(c, form, form == kPlain ? kWithBool : kReals, kWithBool);
  x.result = Floating(x.result);
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  x.ForEach(Working(x.result),
            [&](int64_t i, Real a, Real b) { ExpectNear(out, i, x.result, a / b, kRounded); });
}
OP_TEST(aclnnDiv) { Quotient(c, kPlain); }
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

void Exact(Call& c, const DTypes& dtypes, Real (*function)(Real)) {
  Argument& self = Self(c, false, c.DType(dtypes), c.AnyShape());
  if (&dtypes == &kNumbers) self.RefusesDTypes({ACL_BOOL});
  Argument& out = OutFor(c, self.dtype, self.shape);
  if (!c.Run()) return;
  const std::vector<Real> x = Entering(self, self.shape, self.dtype);
  for (int64_t i = 0; i < out.count(); ++i) {
    const Real right = function(x[i]);
    // Only the negated lowest INT64 is beyond RoundedTo.
    ExpectNear(out, i, self.dtype,
               right == 0x1p63 && IsInteger(self.dtype) ? -right : RoundedTo(self.dtype, right));
  }
}
OP_TEST(aclnnAbs) {
  Exact(c, kNumbers, [](Real x) { return std::fabs(x); });
}
OP_TEST(aclnnNeg) {
  Exact(c, kNumbers, [](Real x) { return -x; });
}
OP_TEST(aclnnSign) {
  Exact(c, kWithBool, [](Real x) { return Real((x > 0) - (x < 0)); });
}
OP_TEST(aclnnRelu) {
  Exact(c, kNumbers, [](Real x) { return x < 0 ? 0 : x; });
}

void Clamp(Call& c, bool has_min, bool has_max) {
  Argument& self = Self(c, !has_min, c.DType(kWithBool), c.AnyShape());
  Argument* low = has_min ? &AnyScalar(c, "min", self, kWithBool) : nullptr;
  Argument* high = has_max ? &AnyScalar(c, "max", self, kWithBool) : nullptr;
  if (has_min && has_max) {
    c.Refuses("max", [&self, low, high] {
      self.dtype = low->dtype = ACL_INT8;
      high->given = true;
      high->dtype = ACL_INT64;
      high->value = 128;
    });
    const int64_t absent = c.Below(4);
    low->Optional(absent != 0);
    high->Optional(absent != 1);
  }
  Argument promoted = self;
  for (const Argument* bound : {low, high}) {
    if (bound != nullptr && bound->given) promoted.dtype = ResultOf(promoted, *bound);
  }
  const aclDataType working = Working(promoted.dtype);
  Argument& out = self.IsWritten() ? self : OutFor(c, promoted.dtype, self.shape);
  if (!c.Run()) return;
  const Real least = low != nullptr && low->given ? RoundedTo(working, low->value) : -kInf;
  const Real most = high != nullptr && high->given ? RoundedTo(working, high->value) : kInf;
  const std::vector<Real> x = Entering(self, self.shape, working);
  for (int64_t i = 0; i < out.count(); ++i) {
    const bool nan = std::isnan(x[i]) || std::isnan(least) || std::isnan(most);
    ExpectNear(out, i, working, nan ? kNan : std::min(std::max(x[i], least), most));
  }
}
OP_TEST(aclnnClamp) { Clamp(c, true, true); }
OP_TEST(aclnnClampMin) { Clamp(c, true, false); }
OP_TEST(aclnnInplaceClampMax) { Clamp(c, false, true); }

OP_TEST(aclnnInplaceThreshold) {
  Argument& self = Self(c, true, c.DType(kNumbers), c.AnyShape());
  Argument& threshold = c.Scalar("threshold", c.Pick({0.0, 1.0, 2.5}));
  const Argument& value = AnyScalar(c, "value", self, kWithBool);
  if (IsInteger(self.dtype)) threshold.Refuses({kNan, 0x1p63, -0x1p64});
  if (!c.Run()) return;
  for (int64_t i = 0; i < self.count(); ++i) {
    ExpectNear(self, i, self.dtype,
               self[i] <= threshold.value ? RoundedTo(Working(self.dtype), value.value) : self[i]);
  }
}

void Compare(Call& c, int form, bool (*holds)(Real, Real)) {
  const Pair x(c, form, kWithBool, kWithBool);
  if (c.Chance(0.6)) x.self.data = x.other.data = OneOf({0, 1, 2, 0.1, -3, 2049, 2048});
  Argument& out = c.Out("out", c.Pick({ACL_BOOL, x.self.dtype, c.Pick(kWithBool)}), x.shape);
  if (!c.Run()) return;
  x.ForEach(x.result, [&](int64_t i, Real a, Real b) { out.Expect(i, Real(holds(a, b))); });
}
OP_TEST(aclnnGtScalar) {
  Compare(c, kScalar, [](Real a, Real b) { return a > b; });
}
OP_TEST(aclnnEqTensor) {
  Compare(c, kPlain, [](Real a, Real b) { return a == b; });
}

OP_EXAMPLE(aclnnGtScalar, RoundsARealScalarAndKeepsAWholeOne) {
  struct Row {
    aclDataType dtype;
    double element;
    aclDataType scalar_dtype;
    double scalar;
    bool exceeds;
  };
  const Row rows[] = {{ACL_FLOAT16, 0.3, ACL_DOUBLE, 0.3, false},
                      {ACL_BF16, 0.1, ACL_DOUBLE, 0.1, false},
                      {ACL_FLOAT16, kInf, ACL_FLOAT, 65520, false},
                      {ACL_FLOAT16, kInf, ACL_FLOAT, 65519, true},
                      {ACL_FLOAT16, 0x1p-24, ACL_FLOAT, 0x1.8p-25, false},
                      {ACL_UINT8, 3, ACL_INT64, -1, true},
                      {ACL_INT32, 3, ACL_INT64, 0x1p32, false}};
  c.Rounds(std::size(rows));
  const Row& row = rows[c.round()];
  c.In("self", row.dtype, {1}, Values({row.element}));
  c.Scalar("other", row.scalar, row.scalar_dtype);
  Argument& out = c.Out("out", ACL_BOOL, {1});
  if (c.Run()) out.Expect(0, Real(row.exceeds));
}

void ExpectPower(Argument& out, int64_t i, aclDataType result, Real base, Real exponent) {
  if (!IsInteger(result)) {
    return ExpectNear(out, i, result, std::pow(base, exponent), result == ACL_DOUBLE ? 2 : 0.51);
  }
  if (exponent < 0)
    return ExpectNear(out, i, result, std::fabs(base) == 1 ? std::pow(base, exponent) : 0);
  uint64_t power = 1;
  for (int bit = 62; bit >= 0; --bit) {
    power *= power * ((Modular(exponent) >> bit & 1) != 0 ? Modular(base) : 1);
  }
  ExpectNear(out, i, result, Wrapped(result, power));
}

OP_TEST(aclnnInplacePowTensorTensor) {
  const Broadcast shapes = c.BroadcastShapes(true);
  Argument& self = Self(c, true, c.DType(kNumbers), shapes.first);
  Argument& exponent = Other(c, "exponent", self, shapes.second, kWithBool);
  if (c.Chance(0.4)) exponent.data = OneOf({0, 1, 2, 3, -1, -2, 0.5, 40});
  if (!c.Run()) return;
  const aclDataType result = ResultOf(self, exponent);
  const aclDataType entering = IsInteger(result) ? result : ACL_DOUBLE;
  const std::vector<Real> y = Entering(exponent, self.shape, entering);
  for (int64_t i = 0; i < self.count(); ++i) ExpectPower(self, i, result, self[i], y[i]);
}

OP_TEST(aclnnPowScalarTensor) {
  const Argument& base = c.Chance(0.4)
                             ? c.Scalar("self", c.Between(-3, 3), ACL_INT32)
                             : c.Scalar("self", c.Pick({0.0, 1.0, 0.84, 10.0, -2.0, kInf}));
  const aclDataType dtype = c.DType(base.value < 0 ? kReals : kWithBool);
  Argument& exponent = c.In("exponent", dtype, c.AnyShape(), DataFor(c, dtype)).WithSpecials();
  const aclDataType result = ResultOf(exponent, base);
  Argument& out = OutFor(c, result, exponent.shape);
  if (!c.Run()) return;
  const std::vector<Real> y =
      Entering(exponent, out.shape, IsInteger(result) ? result : ACL_DOUBLE);
  for (int64_t i = 0; i < out.count(); ++i) ExpectPower(out, i, result, base.value, y[i]);
}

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
