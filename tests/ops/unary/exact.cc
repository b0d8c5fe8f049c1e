// The unary operators whose result is exact, or is given by a short formula.

#include <numbers>

#include "aclnnop/aclnn_abs.h"
#include "aclnnop/aclnn_angle_v2.h"
#include "aclnnop/aclnn_ceil.h"
#include "aclnnop/aclnn_floor.h"
#include "aclnnop/aclnn_frac.h"
#include "aclnnop/aclnn_nan_to_num.h"
#include "aclnnop/aclnn_neg.h"
#include "aclnnop/aclnn_round.h"
#include "aclnnop/aclnn_sign.h"
#include "aclnnop/aclnn_trunc.h"
#include "harness/complex.h"
#include "unary/expected.h"

namespace foothill::test::unary {
namespace {

OP_TEST(aclnnAbs) {
  FinishExact(c, Input(c, kNumbers), [](Real x) { return std::fabs(x); });
}
OP_TEST(aclnnNeg) { FinishExact(c, Input(c, kNumbers), std::negate<>()); }
OP_TEST(aclnnSign) {
  FinishExact(c, Input(c, kWithBool), [](Real x) { return Real((x > 0) - (x < 0)); });
}

OP_TEST(aclnnAngleV2) {
  Argument& self = Input(c, kWithBool);
  MayBeComplex(self);
  Finish(c, self, [](Real x) {
    return Expected{x < 0 ? std::numbers::pi_v<Real> : x >= 0 ? 0 : x, kRounded};
  });
}

void Rounding(Call& c, const DTypes& dtypes, Form form, Real (*function)(Real)) {
  Argument& self = Input(c, dtypes, form);
  self.data = Mix(self.data, OneOf({-2.5, -0.5, -0.25, 0.5, 1.5, 2.5, 100}), 0.1);
  FinishExact(c, self, function);
}
Real Fraction(Real x) { return x - std::trunc(x); }
OP_TEST(aclnnCeil) { Rounding(c, kNumbers, kPlain, ceill); }
OP_TEST(aclnnInplaceCeil) { Rounding(c, kNumbers, kInPlace, ceill); }
OP_TEST(aclnnFloor) { Rounding(c, kNumbers, kPlain, floorl); }
OP_TEST(aclnnInplaceFloor) { Rounding(c, kNumbers, kInPlace, floorl); }
OP_TEST(aclnnTrunc) { Rounding(c, kNumbers, kPlain, truncl); }
OP_TEST(aclnnRound) { Rounding(c, kNumbers, kPlain, rintl); }
OP_TEST(aclnnFrac) { Rounding(c, kReals, kPlain, Fraction); }
OP_TEST(aclnnInplaceFrac) { Rounding(c, kReals, kInPlace, Fraction); }

// The contract is this formula in the working precision T.
template <class T>
Real ToDecimals(T x, int decimals) {
  const auto power = static_cast<T>(std::pow(10.0, std::abs(decimals)));
  return decimals < 0 ? std::rint(x / power) * power : std::rint(x * power) / power;
}

void RoundDecimals(Call& c, Form form) {
  Argument& self = Input(c, kReals, form);
  const auto decimals = static_cast<int>(c.Value("decimals", c.Between(-3, 5)).value);
  Finish(c, self, [&](Real x) {
    return Expected{
        self.dtype == ACL_DOUBLE ? ToDecimals<double>(x, decimals) : ToDecimals<float>(x, decimals),
        0};
  });
}
OP_TEST(aclnnRoundDecimals) { RoundDecimals(c, kPlain); }
OP_TEST(aclnnInplaceRoundDecimals) { RoundDecimals(c, kInPlace); }

void NanToNum(Call& c, Form form, const DTypes& dtypes) {
  const aclDataType dtype = c.DType(dtypes);
  const Distribution data = InBothParts(Mix(Uniform(-9, 9), Specials(), 0.5));
  const Shape shape = c.AnyShape();
  Argument& self =
      form == kInPlace ? c.InOut("selfRef", dtype, shape, data) : c.In("self", dtype, shape, data);
  const Real nan = c.Float("nan", c.Pick({0.0, 0.3})).value;
  const Real high = c.Float("posinf", c.Pick({65504.0, 3e38, kInf})).value;
  const Real low = c.Float("neginf", c.Pick({-1.0, -3e38})).value;
  Argument& out = form == kInPlace ? self : c.Out("out", dtype, shape).RefusesAllBut({dtype});
  if (!c.Run()) return;
  const auto replaced = [&](Real x) {
    return RoundedTo(PartOf(dtype), std::isfinite(x) ? x : x > 0 ? high : x < 0 ? low : nan);
  };
  int64_t i = 0;
  for (const Complex z : ComplexValues(self, shape))
    ExpectComplex(out, i++, {replaced(z.real()), replaced(z.imag())});
}
OP_TEST(aclnnNanToNum) { NanToNum(c, kPlain, kWithBool); }
OP_TEST(aclnnInplaceNanToNum) { NanToNum(c, kInPlace, kWithBool); }
OP_TEST(aclnnNanToNum, Complex) { NanToNum(c, kPlain, kComplexes); }

}  // namespace
}  // namespace foothill::test::unary
