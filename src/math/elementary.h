#pragma once

#include "math/vocabulary.h"

// The exponential and the logarithm, for float and double. The polynomials are minimax fits of the
// relative error on the ranges stated.
namespace foothill::math {

template <class T>
struct Format;

// kLn2High has enough trailing zeros that its product with any exponent is exact. Adding kRounder
// leaves the nearest integer, plus the exponent's bias, in the lowest bits. Beyond kExpReach, no
// two finite factors bring an exponential back into the range.
template <>
struct Format<float> {
  static constexpr int kFractionBits = 23;
  static constexpr float kLn2High = 0x1.62e4p-1F;
  static constexpr float kLn2Low = 0x1.7f7d1cp-20F;
  static constexpr float kRounder = 0x1.8p23F + 127;
  static constexpr float kLogOfSmallestNormal = -87.33654F;
  static constexpr float kLogOfLargest = 88.72283F;
  static constexpr float kSmallestNormal = 0x1p-126F;
  static constexpr float kExpReach = 350;
  static constexpr uint32_t kSqrtHalfBits = 0x3F3504F3;
  static constexpr uint32_t kExponentMask = 0xFF800000;  // with the sign
};

template <>
struct Format<double> {
  static constexpr int kFractionBits = 52;
  static constexpr double kLn2High = 0x1.62e42fee00000p-1;
  static constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
  static constexpr double kRounder = 0x1.8p52 + 1023;
  static constexpr double kLogOfSmallestNormal = -708.3964185322641;
  static constexpr double kLogOfLargest = 709.782712893384;
  static constexpr double kSmallestNormal = 0x1p-1022;
  static constexpr double kExpReach = 2900;
  static constexpr uint64_t kSqrtHalfBits = 0x3FE6A09E667F3BCD;
  static constexpr uint64_t kExponentMask = 0xFFF0000000000000;
};

inline constexpr double kLn2 = 0.6931471805599453;

// (exp(r) - 1) / r for |r| <= ln(2) / 2. It leaves exp(r) within 4e-18 in double, 1e-7 in float and
// 3e-6 for a 16-bit result.
template <Precision kPrecision, class V>
FOOTHILL_MATH V ExpSlope(V r) {
  if constexpr (kIsDouble<V>) {
    return Polynomial(r, 1.0, 0.5000000000000012, 0.16666666666666213, 0.041666666666516604,
                      0.008333333333551615, 0.0013888888946704024, 0.00019841269434006737,
                      2.4801490244594518e-05, 2.7557628230196358e-06, 2.7631182957422924e-07,
                      2.4991218696911685e-08);
  } else if constexpr (kPrecision == Precision::kFull) {
    return Polynomial(r, 0.999999702F, 0.499991447F, 0.166676402F, 0.0418983921F, 0.00829022098F);
  } else {
    return Polynomial(r, 0.999966681F, 0.500030279F, 0.167877138F, 0.0415134802F);
  }
}

// 2^kPower exp(x), where that is below e^80 or NaN; 0 where it is below the smallest normal. The
// relative error is at most (1.5 + |x| / 40) epsilon, and exp(0) is exactly 1.
template <Precision kPrecision, int kPower = 0, class V>
FOOTHILL_MATH V BoundedExp(V x) {
  using T = ElementOf<V>;
  using F = Format<T>;
  const V rounded = MulAdd(x, V(T(1 / kLn2)), V(F::kRounder + kPower));
  const V n = rounded - (F::kRounder + kPower);
  const V r = kFused<V> && !kIsDouble<V> ? MulAdd(n, V(T(-kLn2)), x)
                                         : MulAdd(n, V(-F::kLn2Low), MulAdd(n, V(-F::kLn2High), x));
  const V scale = FromBits(Bits(rounded) << F::kFractionBits);
  const V y = MulAdd(ExpSlope<kPrecision>(r), r * scale, scale);
  return Where(x < T(F::kLogOfSmallestNormal - kPower * kLn2), V(T{0}), y);
}

// exp(x) where that is a normal number, with a relative error of 1.5 epsilon.
template <class V>
FOOTHILL_MATH V ExpInRange(V x) {
  using T = ElementOf<V>;
  using F = Format<T>;
  const V rounded = MulAdd(x, V(T(1 / kLn2)), V(F::kRounder));
  const V n = rounded - F::kRounder;
  const V r = MulAdd(n, V(-F::kLn2Low), MulAdd(n, V(-F::kLn2High), x));
  const V near_one = MulAdd(ExpSlope<Precision::kFull>(r), r, V(T{1}));
  // Adding to the exponent also serves the highest n, whose power of two has no finite value.
  return FromBits(Bits(near_one) + (Bits(rounded) << F::kFractionBits) - Bits(V(T{1})));
}

// The same for every x; 0 below the smallest normal.
template <class V>
FOOTHILL_MATH V Exp(V x) {
  using T = ElementOf<V>;
  using F = Format<T>;
  return Where(x < F::kLogOfSmallestNormal, V(T{0}),
               Where(x <= F::kLogOfLargest, ExpInRange(x), x + T{kInfinity}));
}

// exp(r) - 1 for |r| <= ln(2) / 2.
template <class V>
FOOTHILL_MATH V SmallExpMinusOne(V r) {
  V tail;  // (exp(r) - 1 - r) / r^2
  if constexpr (kIsDouble<V>) {
    tail = Polynomial(r, 0.5, 0.1666666666666667, 0.041666666666666574, 0.008333333333325574,
                      0.0013888888888944448, 0.00019841269876773, 2.4801587187317227e-05,
                      2.7557252937036623e-06, 2.75574021232762e-07, 2.510623569233762e-08,
                      2.0872892850798917e-09);
  } else {
    tail = Polynomial(r, 0.5F, 0.166665733F, 0.0416671149F, 0.00836374518F, 0.00138808845F);
  }
  return MulAdd(tail, r * r, r);
}

// exp(x) as 2^shift scale (1 + rest), where scale is a power of two.
template <class V>
struct ExpParts {
  V scale;
  V rest;
};

// The shift is whole, and must leave the scale a normal number.
template <class V>
FOOTHILL_MATH ExpParts<V> SplitExp(V x, V shift) {
  using F = Format<ElementOf<V>>;
  const V rounder = F::kRounder - shift;
  const V rounded = MulAdd(x, As<V>(1 / kLn2), rounder);
  const V n = rounded - rounder;
  const V r = MulAdd(n, V(-F::kLn2Low), MulAdd(n, V(-F::kLn2High), x));
  return {FromBits(Bits(rounded) << F::kFractionBits), SmallExpMinusOne(r)};
}

// exp(x) for every x, subnormal results included, within 1.5 ULP.
template <class V>
FOOTHILL_MATH V GradualExp(V x) {
  using F = Format<ElementOf<V>>;
  if constexpr (kIsDouble<V>) {
    // The same bits as below, since neither the scale nor the result is near an end of the range.
    if (All(Abs(x) < V(600))) [[likely]] {
      const auto [scale, rest] = SplitExp(x, V(0));
      return MulAdd(rest, scale, scale);
    }
  }
  const auto small = x < V(0);
  const auto [scale, rest] =
      SplitExp(Clamp(x, V(F::kLogOfSmallestNormal - 40), V(F::kLogOfLargest + 1)),
               Where(small, V(-80), V(2)));
  return MulAdd(rest, scale, scale) * Where(small, As<V>(0x1p-80), V(4));
}

// exp(x) - 1 for every x, within 2 ULP.
template <class V>
FOOTHILL_MATH V ExpMinusOne(V x) {
  using F = Format<ElementOf<V>>;
  // A small x must not be scaled, or it might lose bits as a subnormal.
  const auto large = x > V(1);
  const auto [scale, rest] =
      SplitExp(Clamp(x, V(-64), V(F::kLogOfLargest + 1)), Where(large, V(2), V(0)));
  const V y = MulAdd(rest, scale, scale - Where(large, As<V>(0.25), V(1)));
  return CopySign(y * Where(large, V(4), V(1)), x);
}

// 1 + exp(x) for an x from -64 to kLogOfLargest + 1, or NaN.
template <class V>
FOOTHILL_MATH V ExpPlusOneInRange(V x) {
  const auto [scale, rest] = SplitExp(x, V(2));
  return MulAdd(MulAdd(rest, scale, scale), V(4), V(1));
}

// 1 + exp(x) for every x.
template <class V>
FOOTHILL_MATH V ExpPlusOne(V x) {
  return ExpPlusOneInRange(Clamp(x, V(-64), V(Format<ElementOf<V>>::kLogOfLargest + 1)));
}

// x 2^n for an integer n. It overflows or underflows only if the result does.
template <class V>
FOOTHILL_MATH V Ldexp(V x, V n) {
  using F = Format<ElementOf<V>>;
  const V most = V(kIsDouble<V> ? 3000 : 360);
  const V all = Min(Max(n, -most), most);
  const V third = Round(all * As<V>(1.0 / 3));
  const V power = FromBits(Bits(third + F::kRounder) << F::kFractionBits);
  const V rest = FromBits(Bits(all - third - third + F::kRounder) << F::kFractionBits);
  return x * rest * power * power;
}

// fraction 2^exponent, which may lie far outside the range of V.
template <class V>
struct Scaled {
  V fraction;
  V exponent;
};

// exp(x), with a fraction near 1. It is 0 for an x below -kExpReach.
template <class V>
FOOTHILL_MATH Scaled<V> ScaledExp(V x) {
  using F = Format<ElementOf<V>>;
  const V z = Clamp(x, V(-F::kExpReach), V(F::kExpReach));
  return {Where(x < V(-F::kExpReach), V(0), SplitExp(z, V(0)).rest + V(1)),
          MulAdd(z, As<V>(1 / kLn2), V(F::kRounder)) - F::kRounder};
}

// a b exp(x), where exp(x) alone is near an end of the range or beyond it. b is any number, and |a|
// is between 2^-8 and 2^16 unless x is below -kExpReach.
template <class V>
FOOTHILL_MATH V TimesExtremeExp(V a, V b, V x) {
  const auto [fraction, exponent] = ScaledExp(x);
  const auto small = x < V(0);
  return Ldexp(a * fraction * (b * Where(small, As<V>(0x1p-64), As<V>(0x1p64))),
               exponent + Where(small, V(64), V(-64)));
}

// (2 atanh(w / 2) - w) / w^3, given z = w^2, for |w| <= 0.4 (0.344 in double). It leaves the
// function within 2e-18 in double, 3e-9 in float and 4e-7 for a 16-bit result.
template <Precision kPrecision, class V>
FOOTHILL_MATH V AtanhTail(V z) {
  if constexpr (kIsDouble<V>) {
    return Polynomial(z, 0.6666666666666734 / 0x1p3, 0.3999999999941574 / 0x1p5,
                      0.2857142874218855 / 0x1p7, 0.22222198590013748 / 0x1p9,
                      0.18183563627521349 / 0x1p11, 0.15314064167662303 / 0x1p13,
                      0.14795853899223232 / 0x1p15);
  } else if constexpr (kPrecision == Precision::kFull) {
    return Polynomial(z, 0.666669488F / 8, 0.399578243F / 32, 0.303609163F / 128);
  } else {
    return Polynomial(z, 0.66645968F / 8, 0.41650638F / 32);
  }
}

// k ln(2) + head + a b, where `exponent` holds k in the place of a float's exponent. The head is
// added first, which is exact where the two cancel.
template <class V, class Exponent>
FOOTHILL_MATH V AddLn2Times(Exponent exponent, V head, V a, V b) {
  using T = ElementOf<V>;
  using F = Format<T>;
  constexpr T kUnit = T{1} / (uint64_t{1} << F::kFractionBits);
  const V k = FromSigned(exponent);
  if constexpr (kFused<V> && !kIsDouble<V>) {
    return MulAdd(a, b, MulAdd(k, V(T(kLn2) * kUnit), head));
  } else {
    return MulAdd(k, V(F::kLn2High * kUnit), head) + MulAdd(a, b, k * (F::kLn2Low * kUnit));
  }
}

// ln(x) as k ln(2) + head + a b, with `exponent` as for AddLn2Times.
template <class V, class Exponent>
struct LogParts {
  Exponent exponent;
  V head;
  V a;
  V b;
};

// For a positive, normal, finite x alone.
template <class V>
FOOTHILL_MATH auto SplitLog(V x) {
  using T = ElementOf<V>;
  using F = Format<T>;
  // x = 2^k m with m near 1. With f = m - 1 and w = 2 f / (m + 1), ln(m) = 2 atanh(w / 2), and
  // writing its first term as f - w f / 2 shrinks the rounding error of w.
  const auto exponent = (Bits(x) - F::kSqrtHalfBits) & F::kExponentMask;
  const V m = FromBits(Bits(x) - exponent);
  const V f = m - T{1};
  const V w = ModerateQuotient(f, MulAdd(m, V(T{0.5}), V(T{0.5})));
  const V z = w * w;
  return LogParts<V, decltype(Bits(x))>{exponent, f, w,
                                        MulAdd(z, AtanhTail<Precision::kFull>(z), f * T{-0.5})};
}

// ln(x) within 1.3 ULP, for the same x.
template <class V>
FOOTHILL_MATH V LogOfNormal(V x) {
  const auto [exponent, head, a, b] = SplitLog(x);
  return AddLn2Times(exponent, head, a, b);
}

// ln(1 + x) for a finite x above -1, or NaN.
template <class V>
FOOTHILL_MATH V Log1p(V x) {
  const V sum = x + V(1);
  // The second term makes up for the rounding of the sum.
  return LogOfNormal(sum) + (x - (sum - V(1))) / sum;
}

// The logarithm, to any base above 1, of an x that is not positive or not finite.
template <class V>
FOOTHILL_MATH V SpecialLog(V x) {
  return Where(x == V(0), V(-kInfinity), Where(x < V(0), V(kNaN), x));
}

// ln(x) for every x, within 2 ULP.
template <class V>
FOOTHILL_MATH V Logarithm(V x) {
  using F = Format<ElementOf<V>>;
  const auto finite = x < V(kInfinity);
  const auto normal = (V(F::kSmallestNormal) <= x) & finite;
  const bool usual = All(normal);
  V scaled = x;
  if (!usual) scaled = Where(normal, x, x * As<V>(0x1p64));
  const V y = LogOfNormal(scaled);
  if (usual) return y;
  return Where(normal, y, Where((x > V(0)) & finite, y - As<V>(64 * kLn2), SpecialLog(x)));
}

}  // namespace foothill::math
