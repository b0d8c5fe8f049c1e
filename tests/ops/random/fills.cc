#include <algorithm>
#include <cmath>
#include <numbers>

#include "aclnnop/aclnn_normal.h"
#include "aclnnop/aclnn_random.h"
#include "aclnnop/aclnn_uniform.h"
#include "harness/call.h"
#include "random/stream.h"

namespace foothill::test {
namespace {

Argument& Overwritten(Call& c, const DTypes& dtypes) {
  const aclDataType dtype = c.DType(dtypes);
  return c.InOut("selfRef", dtype, c.AnyShape(), AnyBits()).RefusesAllBut(dtypes);
}

double LargestOf(aclDataType dtype) {
  return std::ldexp(2 - Ulp(dtype, 1), Info(dtype).max_exponent);
}

// The neighbour of a value of the dtype. `direction` is 1 or -1.
Real Neighbour(aclDataType dtype, Real value, int direction) {
  const Real step = direction * Ulp(dtype, static_cast<double>(value));
  return RoundedTo(dtype, value + step / 2) == value + step / 2 ? value + step / 2 : value + step;
}

// The first value of the dtype from x on.
Real FirstFrom(aclDataType dtype, Real x, int direction) {
  const Real nearest = RoundedTo(dtype, x);
  return (nearest - x) * direction < 0 ? Neighbour(dtype, nearest, direction) : nearest;
}

template <class T>
Real UnfusedLerp(double from, double to, double fraction) {
  const volatile T product = static_cast<T>(to - from) * static_cast<T>(fraction);
  return product + static_cast<T>(from);
}

// The results are exact, which shows that they are the same on every instruction set and back end.
void UniformRow(Call& c, KeyForm form) {
  auto& self = Overwritten(c, kReals);
  const aclDataType dtype = self.dtype;
  const double largest = LargestOf(dtype);
  const double tiny = Ulp(dtype, 0);
  auto& from = c.Value("from", c.Pick({0.0, 0.0, -1.0, 0.1, -7.3, 1000.0}));
  auto& to =
      c.Value("to", static_cast<double>(from.value) + c.Pick({1.0, 1.0, 0.01, 14.6, 1e-9, 0.0}));
  if (c.extreme()) {
    from.value = c.Pick({-largest / 2, -5.5 * tiny, 0.0});
    to.value = c.Pick({largest / 2, 9 * tiny, 0.0});
  }
  from.Refuses({to.value + 1e3 + largest / 4, -2.0L * largest, kNan});
  to.Refuses({from.value - 1e3 - largest / 4, 2.0L * largest, kInf, kNan});
  c.Refuses("from", [&] {
    from.value = -largest;
    to.value = largest;
  });
  KeyedStream stream(c, form);
  if (!c.Run()) return;

  Real least = FirstFrom(dtype, from.value, 1);
  Real most = Neighbour(dtype, RoundedTo(dtype, to.value), -1);
  if (least > most) least = most = Neighbour(dtype, FirstFrom(dtype, to.value, 1), -1);
  if (from.value == to.value) least = most = RoundedTo(dtype, to.value);
  const auto lerp = dtype == ACL_DOUBLE ? UnfusedLerp<double> : UnfusedLerp<float>;
  for (int64_t i = 0; i < self.count(); ++i) {
    const Real drawn = lerp(from.value, to.value, stream.Fraction(i, dtype));
    const Real right = std::clamp(RoundedTo(dtype, drawn), least, most);
    self.Expect(i, right == 0 ? std::copysign(Real{0}, self.Found(i)) : right);
  }
}

OP_TEST(aclnnInplaceUniform) { UniformRow(c, KeyForm::kPlain); }
OP_TEST(aclnnInplaceUniformTensor) { UniformRow(c, KeyForm::kTensors); }

OP_TEST(aclnnInplaceNormal) {
  auto& self = Overwritten(c, kReals);
  auto& mean = c.Float("mean", c.Pick({0.0F, 0.0F, -3.0F, 0.1F, 1000.0F}));
  auto& deviation = c.Float("std", c.Pick({1.0F, 1.0F, 0.02F, 17.5F, 0.0F}));
  if (c.extreme()) deviation.value = c.Pick({1e-42F, 1e-30F, 1e37F});
  deviation.Refuses({-1, kNan});
  KeyedStream stream(c, KeyForm::kPlain);
  if (!c.Run()) return;

  const aclDataType working = Working(self.dtype);
  const auto word = [&](int64_t i) -> Real {
    return working == ACL_DOUBLE ? stream.WideWord(i) : stream.Word(i);
  };
  const Real unit = working == ACL_DOUBLE ? 0x1p-64 : 0x1p-32;
  for (int64_t i = 0; i < self.count(); ++i) {
    const Real u = RoundedTo(working, RoundedTo(working, word(i - i % 2)) + 0.5) * unit;
    const Real radius = deviation.value * std::sqrt(-2 * std::log(u));
    const Real angle = 2 * std::numbers::pi_v<Real> * word(i - i % 2 + 1) * unit;
    const Real term = radius * (i % 2 == 0 ? std::cos(angle) : std::sin(angle));
    // The last part is the error of the reference's own angle.
    const Real slack = 5 * Ulp(working, 1) * std::fabs(term) + Ulp(working, 0) + radius * 0x1p-60;
    ExpectNear(self, i, self.dtype, mean.value + term, kRounded, static_cast<double>(slack));
  }
}

OP_TEST(aclnnInplaceRandom) {
  auto& self = Overwritten(c, kWithBool);
  const aclDataType dtype = self.dtype;
  Real high = std::ldexp(Real{1}, 8 * static_cast<int>(SizeOf(dtype)) - 1) - 1;
  if (!IsInteger(dtype)) high = std::min<Real>(LargestOf(dtype), INT64_MAX);
  Real low = dtype == ACL_FLOAT16 ? -high : -high - 1;
  if (dtype == ACL_BOOL || dtype == ACL_UINT8) {
    low = 0;
    high = dtype == ACL_BOOL ? 1 : 255;
  }
  const Real count =
      c.Pick<Real>({1, 2, 10, 1001, 50257, 0x1p32L - 1, 0x1p32L, 1e12L + 1, 0x1p64L});
  const Real start = c.Pick({Real{0}, -std::floor(count / 3), low});
  auto& from = c.Value("from", std::max(start, low));
  auto& to = c.Value("to", std::min<Real>({from.value + count, high + 1, INT64_MAX}));
  from.Refuses({to.value});
  if (high < INT64_MAX) {
    from.Refuses({to.value, low - 1});
    to.Refuses({high + 2});
  }
  if (!IsInteger(dtype)) {
    c.Refuses("holds a value", [&] {
      from.value = std::ldexp(Real{1}, Info(dtype).digits) + 1;
      to.value = from.value + 1;
    });
  }
  KeyedStream stream(c, KeyForm::kPlain);
  if (!c.Run()) return;

  const Real first = IsInteger(dtype) ? from.value : FirstFrom(dtype, from.value, 1);
  const Real last = IsInteger(dtype) ? to.value - 1 : FirstFrom(dtype, to.value - 1, -1);
  const auto range = static_cast<uint64_t>(last - first + 1);
  for (int64_t i = 0; i < self.count(); ++i) {
    // Long multiplication of the fraction, from its lowest word up.
    const int64_t words = range < 0x1p32L ? 2 : 4;
    __uint128_t carry = 0;
    for (int64_t k = 0; k < words; ++k) {
      carry = (carry + __uint128_t{range} * stream.Word(i * words + k)) >> 32;
    }
    self.Expect(i, RoundedTo(dtype, first + static_cast<uint64_t>(carry)));
  }
}

}  // namespace
}  // namespace foothill::test
