#include "aclnnop/aclnn_pow.h"
#include "aclnnop/aclnn_pow_tensor_tensor.h"
#include "elementwise/operands.h"

namespace foothill::test {
namespace {

void ExpectPower(Argument& out, int64_t i, aclDataType result, Real base, Real exponent) {
  if (!IsInteger(result)) {
    const Real power = std::pow(base, exponent);
    // A DOUBLE out may get a power beyond the range of float, where that has no ULP.
    const bool is_beyond = result != ACL_DOUBLE && out.dtype == ACL_DOUBLE &&
                           std::fabs(power) > 0x1p128 && std::fabs(power) < 0x1p1023;
    if (is_beyond) return out.Expect(i, power, static_cast<double>(std::fabs(power)) * 0x1p-25);
    return ExpectNear(out, i, result, power, result == ACL_DOUBLE ? 2 : 0.51);
  }
  if (exponent < 0)
    return ExpectNear(out, i, result, std::fabs(base) == 1 ? std::pow(base, exponent) : 0);
  uint64_t power = 1;
  for (int bit = 62; bit >= 0; --bit) {
    power *= power * ((Modular(exponent) >> bit & 1) != 0 ? Modular(base) : 1);
  }
  ExpectNear(out, i, result, Wrapped(result, power));
}

void TensorPower(Call& c, int form) {
  Pair x(c, form, kNumbers, kWithBool, "exponent");
  MayBeComplex(x.self);
  x.RefusesTwoBools(c);
  if (c.Chance(0.4)) x.other.data = OneOf({0, 1, 2, 3, -1, -2, 0.5, 40});
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  x.ForEach(IsInteger(x.result) ? x.result : ACL_DOUBLE,
            [&](int64_t i, Real a, Real b) { ExpectPower(out, i, x.result, a, b); });
}
OP_TEST(aclnnPowTensorTensor) { TensorPower(c, kPlain); }
OP_TEST(aclnnInplacePowTensorTensor) { TensorPower(c, kInPlace); }

OP_TEST(aclnnPowScalarTensor) {
  const Argument& base =
      c.Chance(0.4) ? c.Scalar("self", c.Pick({-3, -2, -1, 0, 1, 2, 3, 255, 300}), ACL_INT32)
                    : c.Scalar("self", c.Pick({0.0, 1.0, 0.84, 10.0, -2.0, kInf}));
  const aclDataType dtype = c.DType(kWithBool);
  Argument& exponent = c.In("exponent", dtype, c.AnyShape(), DataFor(c, dtype)).WithSpecials();
  const aclDataType result = ResultOf(exponent, base);
  Argument& out = OutFor(c, result, exponent.shape);
  if (!c.Run()) return;
  const std::vector<Real> y =
      Entering(exponent, out.shape, IsInteger(result) ? result : ACL_DOUBLE);
  const Real x = IsInteger(result) ? RoundedTo(result, base.value) : base.value;
  for (int64_t i = 0; i < out.count(); ++i) ExpectPower(out, i, result, x, y[i]);
}

// As docs/operators/elementwise.md gives them.
void ExpectScalarPower(Argument& out, int64_t i, aclDataType result, Real x, Real y) {
  if (y == 0.5) return ExpectNear(out, i, result, std::sqrt(x), kRounded);
  if (y == -0.5) return ExpectNear(out, i, result, 1 / std::sqrt(x), 1.5);
  if (y == -2) {
    // The square may overflow or underflow, as in PyTorch.
    const double square = static_cast<double>(x) * static_cast<double>(x);
    return ExpectNear(out, i, result, 1 / RoundedTo(Working(result), square), kRounded);
  }
  if (y == 3 || y == 4) return ExpectNear(out, i, result, std::pow(x, y), y - 1);
  if (y == -1 || y == 2) return ExpectNear(out, i, result, std::pow(x, y), kRounded);
  ExpectPower(out, i, result, x, y);
}

void ScalarExponent(Call& c, bool in_place) {
  Argument& self = Self(c, in_place, c.DType(in_place ? kNumbers : kWithBool), c.AnyShape());
  MayBeComplex(self);
  c.Rounds(150);
  Argument& exponent =
      c.Chance(0.4) || (in_place && IsInteger(self.dtype))
          ? c.Scalar("exponent", c.Pick({0, 1, 2, 3, 4, 5, 37, 1 << 20}), ACL_INT64)
          : c.Scalar("exponent",
                     c.Pick({0.5, -0.5, -1.0, -2.0, 2.0, 3.0, 4.0, 0.0, -3.0, 11.0, 1.5, -0.3,
                             1e5 + 1, kInf, kNan}),
                     ACL_DOUBLE);
  Argument& out = in_place ? self : OutFor(c, ResultOf(self, exponent), self.shape);
  const aclDataType result = Defaulted(ResultOf(self, exponent), self.dtype, out);
  if (IsInteger(result)) exponent.Refuses({-1});
  if (!c.Run()) return;
  const Real y = exponent.value;
  const bool is_common = std::fabs(y) == 0.5 || (y == std::trunc(y) && y >= -2 && y <= 4);
  const std::vector<Real> x =
      Entering(self, self.shape, IsInteger(result) || is_common ? Working(result) : ACL_DOUBLE);
  const auto expect = IsInteger(result) ? ExpectPower : ExpectScalarPower;
  for (int64_t i = 0; i < out.count(); ++i) expect(out, i, result, x[i], y);
}
OP_TEST(aclnnPowTensorScalar) { ScalarExponent(c, false); }
OP_TEST(aclnnInplacePowTensorScalar) { ScalarExponent(c, true); }

}  // namespace
}  // namespace foothill::test
