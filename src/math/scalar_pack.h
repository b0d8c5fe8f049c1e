#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "math/vocabulary.h"

// The vocabulary of math/vocabulary.h on one number, for host and device code alike.
namespace foothill::math {

// std::bit_cast, which not every nvcc has in device code.
template <class To, class From>
FOOTHILL_MATH To BitCast(const From& from) {
  static_assert(sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To>);
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

struct Flag {
  bool value;

  friend FOOTHILL_MATH Flag operator!(Flag a) { return {!a.value}; }
  friend FOOTHILL_MATH Flag operator&(Flag a, Flag b) { return {a.value && b.value}; }
  friend FOOTHILL_MATH Flag operator|(Flag a, Flag b) { return {a.value || b.value}; }
  friend FOOTHILL_MATH Flag operator^(Flag a, Flag b) { return {a.value != b.value}; }
  friend FOOTHILL_MATH bool All(Flag a) { return a.value; }
};

template <class T>
struct ScalarPack {
  using Element = T;
  using Unsigned = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  using Real = std::conditional_t<sizeof(T) == 4, float, double>;
  static constexpr bool kFused = true;

  T value;

  ScalarPack() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): formulas mix values and constants
  FOOTHILL_MATH ScalarPack(T number) : value(number) {}

  // The value in a type whose arithmetic cannot overflow.
  FOOTHILL_MATH std::conditional_t<std::is_integral_v<T>, Unsigned, T> Wrapping() const {
    return value;
  }

  friend FOOTHILL_MATH ScalarPack operator-(ScalarPack a) { return -a.Wrapping(); }
  friend FOOTHILL_MATH ScalarPack operator+(ScalarPack a, ScalarPack b) {
    return a.Wrapping() + b.Wrapping();
  }
  friend FOOTHILL_MATH ScalarPack operator-(ScalarPack a, ScalarPack b) {
    return a.Wrapping() - b.Wrapping();
  }
  friend FOOTHILL_MATH ScalarPack operator*(ScalarPack a, ScalarPack b) {
    return a.Wrapping() * b.Wrapping();
  }
  friend FOOTHILL_MATH ScalarPack operator/(ScalarPack a, ScalarPack b) {
    return a.value / b.value;
  }
  friend FOOTHILL_MATH ScalarPack operator&(ScalarPack a, ScalarPack b) {
    return a.value & b.value;
  }
  friend FOOTHILL_MATH ScalarPack operator|(ScalarPack a, ScalarPack b) {
    return a.value | b.value;
  }
  friend FOOTHILL_MATH ScalarPack operator^(ScalarPack a, ScalarPack b) {
    return a.value ^ b.value;
  }
  friend FOOTHILL_MATH ScalarPack operator<<(ScalarPack a, int bits) { return a.value << bits; }
  friend FOOTHILL_MATH ScalarPack ShiftLeft(ScalarPack a, ScalarPack n) {
    return a.Wrapping() << n.value;
  }
  friend FOOTHILL_MATH ScalarPack ShiftRight(ScalarPack a, ScalarPack n) {
    return a.value >> n.value;
  }

  friend FOOTHILL_MATH Flag operator==(ScalarPack a, ScalarPack b) { return {a.value == b.value}; }
  friend FOOTHILL_MATH Flag operator<(ScalarPack a, ScalarPack b) { return {a.value < b.value}; }
  friend FOOTHILL_MATH Flag operator<=(ScalarPack a, ScalarPack b) { return {a.value <= b.value}; }
  friend FOOTHILL_MATH Flag operator>(ScalarPack a, ScalarPack b) { return b < a; }

  friend FOOTHILL_MATH ScalarPack Where(Flag mask, ScalarPack a, ScalarPack b) {
    return mask.value ? a.value : b.value;
  }
  friend FOOTHILL_MATH ScalarPack MulAdd(ScalarPack a, ScalarPack b, ScalarPack c) {
    if constexpr (std::is_integral_v<T>) {
      return a * b + c;
    } else {
      return std::fma(a.value, b.value, c.value);
    }
  }
  friend FOOTHILL_MATH ScalarPack Min(ScalarPack a, ScalarPack b) {
    return std::fmin(a.value, b.value);
  }
  friend FOOTHILL_MATH ScalarPack Max(ScalarPack a, ScalarPack b) {
    return std::fmax(a.value, b.value);
  }
  friend FOOTHILL_MATH ScalarPack Round(ScalarPack a) { return std::rint(a.value); }
  friend FOOTHILL_MATH ScalarPack Floor(ScalarPack a) { return std::floor(a.value); }
  friend FOOTHILL_MATH ScalarPack Ceil(ScalarPack a) { return std::ceil(a.value); }
  friend FOOTHILL_MATH ScalarPack Sqrt(ScalarPack a) { return std::sqrt(a.value); }
  friend FOOTHILL_MATH ScalarPack CopySign(ScalarPack a, ScalarPack b) {
    return std::copysign(a.value, b.value);
  }
  friend FOOTHILL_MATH ScalarPack Abs(ScalarPack a) {
    if constexpr (std::is_integral_v<T>) {
      return a.value < 0 ? -a : a;
    } else {
      return std::fabs(a.value);
    }
  }

  friend FOOTHILL_MATH ScalarPack<Unsigned> Bits(ScalarPack a) {
    return BitCast<Unsigned>(a.value);
  }
  friend FOOTHILL_MATH ScalarPack<Real> FromBits(ScalarPack bits) {
    return BitCast<Real>(bits.value);
  }
  friend FOOTHILL_MATH ScalarPack<Real> FromSigned(ScalarPack bits) {
    return static_cast<Real>(static_cast<std::make_signed_t<Unsigned>>(bits.value));
  }
  friend FOOTHILL_MATH ScalarPack<Real> FromUnsigned(ScalarPack bits) {
    return static_cast<Real>(bits.value);
  }
};

template <class Function, class T, class... More>
FOOTHILL_MATH ScalarPack<T> EachLane(const Function& function, ScalarPack<T> first, More... more) {
  return function(first.value, more.value...);
}

FOOTHILL_MATH ScalarPack<float> LowFloat(ScalarPack<int64_t> pair) {
  return BitCast<float>(static_cast<uint32_t>(pair.value));
}
FOOTHILL_MATH ScalarPack<float> HighFloat(ScalarPack<int64_t> pair) {
  return BitCast<float>(static_cast<uint32_t>(pair.value >> 32));
}
FOOTHILL_MATH ScalarPack<int64_t> PairOfFloats(ScalarPack<float> low, ScalarPack<float> high) {
  return static_cast<int64_t>(uint64_t{Bits(high).value} << 32 | Bits(low).value);
}
FOOTHILL_MATH ScalarPack<double> PartAsDouble(ScalarPack<float> part) { return part.value; }
FOOTHILL_MATH ScalarPack<float> PartAsFloat(ScalarPack<double> part) {
  return static_cast<float>(part.value);
}

// The steps of a GPU's own division, less the test and the branch for extreme exponents.
FOOTHILL_MATH ScalarPack<float> ModerateQuotient(ScalarPack<float> a, ScalarPack<float> b) {
  ScalarPack<float> estimate;
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate.value) : "f"(b.value));
#else
  estimate = 1.0F / b;
#endif
  const ScalarPack<float> reciprocal = MulAdd(estimate, MulAdd(-b, estimate, 1.0F), estimate);
  const ScalarPack<float> quotient = a * reciprocal;
  return MulAdd(reciprocal, MulAdd(-b, quotient, a), quotient);
}

struct WideProduct {
  ScalarPack<uint32_t> high;
  ScalarPack<uint32_t> low;
};

FOOTHILL_MATH WideProduct MulWide(ScalarPack<uint32_t> word, uint32_t factor) {
  const uint64_t product = uint64_t{word.value} * factor;
  return {static_cast<uint32_t>(product >> 32), static_cast<uint32_t>(product)};
}

}  // namespace foothill::math
