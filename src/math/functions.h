#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "math/elementary.h"
#include "math/functor.h"

// The functors of the elementary functions.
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

template <>
struct Functor<Opcode::kLog> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Logarithm(x);
  }
};

// The sine or the cosine. Three fused steps take n pi / 2 off |x|, and n mod 4 picks a polynomial
// and a sign. Beyond the reach of those steps, or without them, the C library does the work.
template <>
struct Functor<Opcode::kSinCos> {
  bool cosine;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    using T = ElementOf<V>;
    const auto exact = [cosine = cosine](double angle) {
      return static_cast<T>(cosine ? std::cos(angle) : std::sin(angle));
    };
    if constexpr (kFused<V>) {
      const auto far = Abs(x) > As<V>(kIsDouble<V> ? 0x1p40 : 0x1p20);
      const V y = OfModerate(x);
      if (All(!far)) [[likely]] {
        return y;
      }
      return Where(far, EachLane(exact, Where(far, x, V(0))), y);
    } else {
      return EachLane(exact, x);
    }
  }

 private:
  template <class V>
  FOOTHILL_MATH V OfModerate(V x) const {
    constexpr int kSignBit = 8 * sizeof(ElementOf<V>) - 1;
    // The lowest bits of `rounded` count quarter turns, of which the cosine has one more.
    const V rounder = As<V>((kIsDouble<V> ? 0x1.8p52 : 0x1.8p23) + (cosine ? 1 : 0));
    const V rounded = MulAdd(Abs(x), As<V>(0.6366197723675814), rounder);
    const V n = rounder - rounded;
    V r = MulAdd(n, As<V>(0x1.921fb54442d18p0), Abs(x));
    r = MulAdd(n, As<V>(kIsDouble<V> ? 0x1.1a62633145c07p-54 : -0x1.777a5cp-25), r);
    r = MulAdd(n, As<V>(kIsDouble<V> ? -0x1.f1976b7ed8fbcp-110 : -0x1.ee59dap-50), r);

    const V z = r * r;
    V odd;
    V even;
    if constexpr (kIsDouble<V>) {
      odd = Polynomial(z, -0.16666666666666638, 0.008333333333323709, -0.00019841269830647755,
                       2.7557313938068467e-06, -2.5050791575855677e-08, 1.5898511980715653e-10);
      even = Polynomial(z, 1.0, -0.5, 0.04166666666666666, -0.001388888888888332,
                        2.480158729482816e-05, -2.755731579734831e-07, 2.087590798999059e-09,
                        -1.1368683511905318e-11);
    } else {
      odd = Polynomial(z, -0.166666508F, 0.00833189022F, -0.000194783948F);
      even = Polynomial(z, 1.0F, -0.5F, 0.0416666418F, -0.00138871395F, 2.44083822e-05F);
    }
    const auto shifted = FromSigned(Bits(rounded) << kSignBit) < V(0);
    const V y = Where(shifted, even, MulAdd(odd, z * r, r));
    // Adding sign bits flips them.
    const auto half_turn = (Bits(rounded) << (kSignBit - 1)) & Bits(As<V>(-0.0));
    return FromBits(Bits(y) + half_turn + (Bits(x) & Bits(As<V>(cosine ? 0.0 : -0.0))));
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
