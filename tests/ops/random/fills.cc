#include <algorithm>
#include <cmath>
#include <numeric>

#include "aclnnop/aclnn_random.h"
#include "aclnnop/aclnn_randperm.h"
#include "aclnnop/aclnn_rrelu_with_noise.h"
#include "aclnnop/aclnn_uniform.h"
#include "harness/call.h"
#include "harness/complex.h"
#include "random/stream.h"

namespace foothill::test {
namespace {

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

struct UniformNumbers {
  UniformNumbers(aclDataType its_dtype, Real its_from, Real its_to)
      : dtype(its_dtype), from(its_from), to(its_to) {
    if (least > most) least = most = Neighbour(dtype, FirstFrom(dtype, to, 1), -1);
    if (from == to) least = most = RoundedTo(dtype, to);
  }

  Real At(KeyedStream& stream, int64_t i) const {
    const auto lerp = dtype == ACL_DOUBLE ? UnfusedLerp<double> : UnfusedLerp<float>;
    return std::clamp(RoundedTo(dtype, lerp(from, to, stream.Fraction(i, dtype))), least, most);
  }

  aclDataType dtype;
  Real from;
  Real to;
  Real least = FirstFrom(dtype, from, 1);
  Real most = Neighbour(dtype, RoundedTo(dtype, to), -1);
};

// The results are exact, which shows that they are the same on every instruction set and back end.
void UniformRow(Call& c, KeyForm form) {
  auto& self = Overwritten(c, "selfRef", kReals, kComplexes);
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

  const UniformNumbers numbers(dtype, from.value, to.value);
  for (int64_t i = 0; i < self.count(); ++i) {
    const Real right = numbers.At(stream, i);
    self.Expect(i, right == 0 ? std::copysign(Real{0}, self.Found(i)) : right);
  }
}

OP_TEST(aclnnInplaceUniform) { UniformRow(c, KeyForm::kPlain); }
OP_TEST(aclnnInplaceUniformTensor) { UniformRow(c, KeyForm::kTensors); }

OP_TEST(aclnnInplaceUniform, Complex) {
  auto& self = c.InOut("selfRef", c.DType(kComplexes), c.AnyShape(0, 7), AnyBits());
  self.RefusesShapes({Shape(8, 1)});
  const Real from = c.Value("from", 0.1).value;
  const UniformNumbers numbers(PartOf(self.dtype), from, c.Value("to", 7.3).value);
  KeyedStream stream(c, KeyForm::kPlain);
  if (!c.Run()) return;
  for (int64_t i = 0; i < self.count(); ++i) {
    ExpectComplex(self, i, {numbers.At(stream, 2 * i), numbers.At(stream, 2 * i + 1)});
  }
}

void RandomRectifierRow(Call& c, bool in_place) {
  const aclDataType dtype = c.DType(kReals);
  const Shape shape = c.AnyShape();
  auto& x = in_place ? c.InOut("selfRef", dtype, shape, Uniform(-9, 9))
                     : c.In("self", dtype, shape, Uniform(-9, 9));
  x.WithSpecials().RefusesAllBut(kReals);
  const bool training = c.Chance(0.75);
  auto& noise = c.Out("noise", dtype, shape);
  auto& lower = c.Scalar("lower", c.Pick({0.125, 0.1, -0.5}), ACL_DOUBLE);
  auto& upper = c.Scalar("upper", c.Pick({0.125, 1.0 / 3, 0.9}), ACL_DOUBLE);
  if (training) {
    noise.RefusesAllBut({dtype});
    lower.Refuses({1, kNan});
  } else {
    noise.Lenient();
  }
  c.Value("training", training ? 1 : 0);
  KeyedStream stream(c, KeyForm::kPlain);
  auto& out = in_place ? x : c.Out("out", dtype, shape).RefusesAllBut({dtype});
  if (!c.Run()) return;
  if (!training) noise.ExpectUnchanged();
  const UniformNumbers slopes(dtype, lower.value, upper.value);
  for (int64_t i = 0; i < out.count(); ++i) {
    const Real slope = !(x[i] <= 0) ? 1
                       : training   ? slopes.At(stream, i)
                                    : (lower.value + upper.value) / 2;
    if (training) noise.Expect(i, slope, slope == 0 ? Ulp(dtype, 0) / 2 : 0);
    ExpectNear(out, i, dtype, x[i] * slope, training ? kRounded : 1.5, Ulp(Working(dtype), 0));
  }
}

OP_TEST(aclnnRReluWithNoise) { RandomRectifierRow(c, false); }
OP_TEST(aclnnInplaceRReluWithNoise) { RandomRectifierRow(c, true); }

OP_TEST(aclnnRandperm) {
  const aclDataType dtype = c.DType(kNumbers);
  const int digits = IsInteger(dtype)
                         ? 8 * static_cast<int>(SizeOf(dtype)) - (dtype == ACL_UINT8 ? 0 : 1)
                         : Info(dtype).digits;
  const Real most = std::ldexp(Real{1}, digits) + (IsInteger(dtype) ? 0 : 1);
  const auto count = static_cast<int64_t>(std::min<Real>(c.AnyShape(1, 1)[0], most));
  auto& n = c.Value("n", count).Refuses({-1});
  KeyedStream stream(c, KeyForm::kPlain);
  auto& out = c.Out("out", dtype, {count}).RefusesAllBut(kNumbers);
  if (most < 1e5) {
    c.Refuses("n", [&] {
      n.value = most + 1;
      out.Reshape({static_cast<int64_t>(n.value)});
    });
  }
  if (!c.Run()) return;
  Shape order(count);
  std::iota(order.begin(), order.end(), 0);
  for (int64_t i = 0; i < count; ++i) {
    std::swap(order[i], order[static_cast<int64_t>(stream.Fraction(i, ACL_DOUBLE) * (i + 1.0))]);
  }
  for (int64_t i = 0; i < count; ++i) out.Expect(i, order[i]);
}

void RandomIntegerRow(Call& c, KeyForm form) {
  auto& self = Overwritten(c, "selfRef", kWithBool);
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
  KeyedStream stream(c, form);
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

OP_TEST(aclnnInplaceRandom) { RandomIntegerRow(c, KeyForm::kPlain); }
OP_TEST(aclnnInplaceRandomTensor) { RandomIntegerRow(c, KeyForm::kTensors); }

}  // namespace
}  // namespace foothill::test
