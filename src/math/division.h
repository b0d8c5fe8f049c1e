#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "math/functor.h"

// The functors of division with a remainder. An integer divided by 0 gives -1 as its quotient and
// as its remainder, and the least integer divided by -1 wraps around.
namespace foothill::math {

// C's fmod, which is exact. What a rounded quotient leaves is exact in a fused step, so each pass
// takes off as many bits as a number has, and most inputs need one. Without fused steps, or if a
// quotient is not finite, the C library does the work.
template <class V>
FOOTHILL_MATH V Fmod(V a, V b) {
  if constexpr (kFused<V>) {
    const V divisor = Abs(b);
    V quotient = Round(Abs(a) / divisor);
    if (All(quotient < V(kInfinity))) [[likely]] {
      V rest = Where(quotient == V(0), Abs(a), MulAdd(-quotient, divisor, Abs(a)));
      while (!All(Abs(rest) < divisor)) {
        quotient = Round(rest / divisor);
        rest = Where(quotient == V(0), rest, MulAdd(-quotient, divisor, rest));
      }
      return CopySign(Where(rest < V(0), rest + divisor, rest), a);
    }
  }
  using T = ElementOf<V>;
  return EachLane([](T x, T y) { return static_cast<T>(std::fmod(double{x}, double{y})); }, a, b);
}

// Rounds towards zero, and gives a for a divisor of 0. No vector unit divides integers, but a
// quotient of doubles serves for 32 bits.
template <class V>
FOOTHILL_MATH V IntegerQuotient(V a, V b) {
  using T = ElementOf<V>;
  const auto divide = [](T x, T y) {
    if constexpr (sizeof(T) == 4) {
      return static_cast<T>(static_cast<double>(x) / static_cast<double>(y));
    } else {
      return x / y;
    }
  };
  const auto negates = b == V(-1);
  return Where(negates, -a, EachLane(divide, a, Where(negates | (b == V(0)), V(1), b)));
}

// Given what a truncated quotient leaves, whether the floored one is less by 1.
template <class V>
FOOTHILL_MATH auto FloorIsLower(V rest, V divisor) {
  return (!(rest == V(0))) & ((rest < V(0)) ^ (divisor < V(0)));
}

// Between floating-point numbers, a truncated quotient is that of the rounded a / b, and a floored
// one is Python's, which agrees with the remainder.
template <>
struct Functor<Opcode::kQuotient> {
  Constant floors;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    if constexpr (std::is_integral_v<ElementOf<V>>) {
      V quotient = IntegerQuotient(a, b);
      if (IntegerOf<V>(floors) != 0)
        quotient = quotient - Where(FloorIsLower(a - quotient * b, b), V(1), V(0));
      return Where(b == V(0), V(-1), quotient);
    } else {
      const V plain = a / b;
      if (IntegerOf<V>(floors) == 0) return CopySign(Floor(Abs(plain)), plain);
      const V rest = Fmod(a, b);
      const V near = (a - rest) / b - Where(FloorIsLower(rest, b), V(1), V(0));
      const V below = Floor(near);
      const V whole = Where(near - below > As<V>(0.5), below + V(1), below);
      return Where(b == V(0), plain, CopySign(whole, plain));
    }
  }
};

template <>
struct Functor<Opcode::kRemainder> {
  Constant floors;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    if constexpr (std::is_integral_v<ElementOf<V>>) {
      return Where(b == V(0), V(-1), Adjusted(a - IntegerQuotient(a, b) * b, b));
    } else {
      return Adjusted(Fmod(a, b), b);
    }
  }

 private:
  template <class V>
  FOOTHILL_MATH V Adjusted(V rest, V b) const {
    return IntegerOf<V>(floors) != 0 ? Where(FloorIsLower(rest, b), rest + b, rest) : rest;
  }
};

// Euclid's method on the magnitudes. Only a result of 2^31 or 2^63 wraps around.
template <>
struct Functor<Opcode::kGcd> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    using T = ElementOf<V>;
    using Magnitude = std::make_unsigned_t<T>;
    const auto gcd = [](Magnitude x, Magnitude y) {
      while (x != 0) {
        const Magnitude rest = y % x;
        y = x;
        x = rest;
      }
      return static_cast<T>(y);
    };
    return EachLane(gcd, Abs(a), Abs(b));
  }
};

}  // namespace foothill::math
