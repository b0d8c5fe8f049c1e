#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "base/host_device.h"

// A functor is plain data with templates over a value type V, which a back end chooses: a SIMD
// vector on the CPU and a ScalarPack on a GPU. V converts from its element type and has the
// arithmetic and comparison operators, which follow IEEE 754. The rest of the vocabulary is found
// by argument:
//
//   Where(mask, a, b)    All(mask)     !mask, mask & mask, mask | mask, mask ^ mask
//   MulAdd(a, b, c)      a b + c, rounded once if kFused<V> and twice if not
//   Min(a, b) Max(a, b)  either operand if one is NaN
//   Round(a)             to the nearest integer
//   Floor(a) Ceil(a)     a result of 0 may have either sign
//   Abs(a) Sqrt(a)       the root is correctly rounded
//   CopySign(a, b)       the magnitude of a with the sign of b
//   EachLane(f, a...)    f of plain numbers, an element at a time, for what has no vector formula
//   Bits(a)              as unsigned integers of the same width, with + - & and <<
//   FromBits(bits)       the inverse of Bits
//   FromSigned(bits)     the value of the bits, read as a signed integer
//   FromUnsigned(bits)   the value of the bits, rounded to nearest
//
// On signed integers, + - * MulAdd and Abs wrap around. Integers also have & | and ^, and
// ShiftLeft(a, n) and ShiftRight(a, n) for an n that is below their width and not negative.
//
// An int64_t may hold two floats. LowFloat(a) and HighFloat(a) give them, PartAsDouble and
// PartAsFloat convert such parts, and PairOfFloats(low, high) joins two.

namespace foothill::math {

// What a result is rounded to. A functor may use a shorter formula for a 16-bit one.
enum class Precision { kFull, kHalf };

template <class V>
using ElementOf = typename V::Element;

template <class V>
inline constexpr bool kFused = V::kFused;

template <class V>
inline constexpr bool kIsDouble = std::is_same_v<ElementOf<V>, double>;

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();

// a / b, where the exponents of b, and of a unless it is +0, are within 60 of 0. A back end may
// have a shorter form for that.
template <class V>
FOOTHILL_MATH V ModerateQuotient(V a, V b) {
  return a / b;
}

// A constant in the precision of V.
template <class V>
FOOTHILL_MATH V As(double value) {
  return V(static_cast<ElementOf<V>>(value));
}

// x within [low, high], or NaN if it is.
template <class V>
FOOTHILL_MATH V Clamp(V x, V low, V high) {
  const V raised = Where(x < low, low, x);
  return Where(raised > high, high, raised);
}

// c0 + c1 x + c2 x^2 + ...
template <class V, class T, class... Rest>
FOOTHILL_MATH V Polynomial(V x, T c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return V(c0);
  } else {
    return MulAdd(Polynomial(x, rest...), x, V(c0));
  }
}

}  // namespace foothill::math
