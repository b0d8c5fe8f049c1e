#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "math/elementary.h"
#include "math/functor.h"

// The functors of roots, powers, exponentials and logarithms.
namespace foothill::math {

template <>
struct Functor<Opcode::kSqrt> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Sqrt(x);
  }
};

template <>
struct Functor<Opcode::kRsqrt> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return V(1) / Sqrt(x);
  }
};

// A power of two keeps the squares within range. An infinite input outweighs a NaN, as in C.
template <>
struct Functor<Opcode::kHypot> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x, V y) const {
    constexpr double kFar = kIsDouble<V> ? 0x1p400 : 0x1p40;
    constexpr double kScale = kIsDouble<V> ? 0x1p700 : 0x1p100;
    const V size = Abs(x) + Abs(y);
    const auto large = size > As<V>(kFar);
    const auto small = size < As<V>(1 / kFar);
    const V scale = Where(large, As<V>(1 / kScale), Where(small, As<V>(kScale), V(1)));
    const V a = x * scale;
    const V b = y * scale;
    const V root = Sqrt(MulAdd(b, b, a * a)) *
                   Where(large, As<V>(kScale), Where(small, As<V>(1 / kScale), V(1)));
    return Where((Abs(x) == V(kInfinity)) | (Abs(y) == V(kInfinity)), V(kInfinity), root);
  }
};

// x^n by repeated squaring, which errs as much as |n| - 1 roundings, and one more if n is negative.
template <>
struct Functor<Opcode::kIntegerPow> {
  static constexpr bool kModular = true;

  Constant exponent;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const int64_t signed_n = IntegerOf<V>(exponent);
    if (signed_n == 2) return x * x;
    int64_t n = signed_n < 0 ? -signed_n : signed_n;
    V power = n % 2 != 0 ? x : V(1);
    while ((n >>= 1) != 0) {
      x = x * x;
      if (n % 2 != 0) power = power * x;
    }
    if constexpr (std::is_floating_point_v<ElementOf<V>>) {
      if (signed_n < 0) return V(1) / power;
    }
    return power;
  }
};

template <>
struct Functor<Opcode::kExp> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return GradualExp(x);
  }
};

// It is exact at the integers. The last factor allows overflow and gradual underflow.
template <>
struct Functor<Opcode::kExp2> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    using F = Format<ElementOf<V>>;
    const auto small = x < V(0);
    const V z = Clamp(x, V(kIsDouble<V> ? -1080 : -160), V(kIsDouble<V> ? 1025 : 129));
    const V rounder = F::kRounder + Where(small, V(80), V(-2));
    const V rounded = z + rounder;
    const V scale = FromBits(Bits(rounded) << F::kFractionBits);
    const V rest = SmallExpMinusOne((z - (rounded - rounder)) * As<V>(kLn2));
    return MulAdd(rest, scale, scale) * Where(small, As<V>(0x1p-80), V(4));
  }
};

template <>
struct Functor<Opcode::kExpm1> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return ExpMinusOne(x);
  }
};

template <>
struct Functor<Opcode::kLog> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Logarithm(x);
  }
};

// k log(2) + ln(m) log(e) for x = 2^k m. The largest term is exact and is added last, so a power of
// the base gives an integer.
template <>
struct Functor<Opcode::kLog2Log10> {
  bool decimal;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    constexpr bool kDouble = kIsDouble<V>;
    constexpr double kBinaryLow = kDouble ? 0x1.777d0ffda0d24p-56 : 0x1.4ae0cp-26;
    constexpr double kDecimalLow = kDouble ? 0x1.95355baaafad3p-57 : -0x1.5b235ep-27;
    constexpr double kOfTwo = kDouble ? 0x1.34413509f8p-2 : 0x1.344p-2;
    constexpr double kOfTwoLow = kDouble ? -0x1.80433b83b532ap-44 : 0x1.3509f8p-18;
    const V of_e = As<V>(decimal ? 0x1.bcb7b1526e50ep-2 : 0x1.71547652b82fep0);

    const auto subnormal = x < V(Format<ElementOf<V>>::kSmallestNormal);
    const auto [exponent, head, a, b] = SplitLog(x * Where(subnormal, As<V>(0x1p64), V(1)));
    const V k = MulAdd(FromSigned(exponent), As<V>(kDouble ? 0x1p-52 : 0x1p-23),
                       Where(subnormal, V(-64), V(0)));
    const V low =
        MulAdd(head, As<V>(decimal ? kDecimalLow : kBinaryLow), k * As<V>(decimal ? kOfTwoLow : 0));
    const V y =
        MulAdd(k, As<V>(decimal ? kOfTwo : 1), MulAdd(head, of_e, MulAdd(a * b, of_e, low)));
    const auto ordinary = (x > V(0)) & (x < V(kInfinity));
    return All(ordinary) ? y : Where(ordinary, y, SpecialLog(x));
  }
};

template <>
struct Functor<Opcode::kLog1p> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V y = CopySign(Log1p(x), x);
    const auto ordinary = (x > V(-1)) & (x < V(kInfinity));
    return All(ordinary) ? y : Where(ordinary, y, SpecialLog(x + V(1)));
  }
};

// x^y, with the special values of C's pow. exp(y ln |x|) in double is far more exact than a float
// needs, but not enough for a double, which is left to the C library.
template <>
struct Functor<Opcode::kPow> {
  bool for_double;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x, V y) const {
    if constexpr (std::is_integral_v<ElementOf<V>>) {
      return EachLane([](int64_t a, int64_t b) { return OfIntegers(a, b); }, x, y);
    } else {
      if (for_double) {
        // pow gives NaN^0 = 1^NaN = 1 only if the NaN is quiet.
        return EachLane([](double a, double b) { return std::pow(a, b); },
                        Where(x == 0.0, x, x + 0.0), y + 0.0);
      }
      const V size = Abs(x);
      const V power = Exp(Where((y == 0.0) | (size == 1.0), V(0), y * Logarithm(size)));
      if (All(x > 0.0)) return power;
      const auto whole = Round(y) == y;
      const auto odd = whole & !(Round(y * 0.5) == y * 0.5);
      const auto complex = (x < 0.0) & (size < V(kInfinity)) & !whole;
      return Where(complex, V(kNaN), Where(odd, CopySign(power, x), power));
    }
  }

 private:
  // Wraps around. A negative exponent gives the quotient, rounded towards zero, or 0 for 0.
  FOOTHILL_MATH static int64_t OfIntegers(int64_t base, int64_t exponent) {
    if (exponent < 0) return base != 1 && base != -1 ? 0 : exponent % 2 == 0 ? 1 : base;
    uint64_t power = 1;
    for (auto square = static_cast<uint64_t>(base); exponent > 0; exponent /= 2) {
      if (exponent % 2 != 0) power *= square;
      square *= square;
    }
    return static_cast<int64_t>(power);
  }
};

template <>
struct Functor<Opcode::kScalarPow> {
  bool for_double;
  Constant base;

  template <Precision kPrecision, class V>
  FOOTHILL_MATH V Apply(V y) const {
    return Functor<Opcode::kPow>{for_double}.Apply<kPrecision>(As<V>(base), y);
  }
};

template <>
struct Functor<Opcode::kExponent> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    using F = Format<ElementOf<V>>;
    const V size = Abs(x);
    const auto subnormal = size < V(F::kSmallestNormal);
    const V normal = Where(subnormal, size * As<V>(0x1p64), size);
    const V shifted = FromSigned((Bits(normal) & F::kExponentMask) - Bits(V(1)));
    const V exponent =
        shifted * As<V>(kIsDouble<V> ? 0x1p-52 : 0x1p-23) - Where(subnormal, V(64), V(0));
    return Where((size > V(0)) & (size < V(kInfinity)), exponent, V(0));
  }
};

template <>
struct Functor<Opcode::kLdexp> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x, V n) const {
    return Ldexp(x, n);
  }
};

}  // namespace foothill::math
