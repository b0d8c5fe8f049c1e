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
struct Scalar {
  using Element = T;
  using Unsigned = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  using Real = std::conditional_t<sizeof(T) == 4, float, double>;
  static constexpr bool kFused = true;

  T value;

  Scalar() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): formulas mix values and constants
  FOOTHILL_MATH Scalar(T number) : value(number) {}

  // The value in a type whose arithmetic cannot overflow.
  FOOTHILL_MATH std::conditional_t<std::is_integral_v<T>, Unsigned, T> Wrapping() const {
    return value;
  }

  friend FOOTHILL_MATH Scalar operator-(Scalar a) { return -a.Wrapping(); }
  friend FOOTHILL_MATH Scalar operator+(Scalar a, Scalar b) { return a.Wrapping() + b.Wrapping(); }
  friend FOOTHILL_MATH Scalar operator-(Scalar a, Scalar b) { return a.Wrapping() - b.Wrapping(); }
  friend FOOTHILL_MATH Scalar operator*(Scalar a, Scalar b) { return a.Wrapping() * b.Wrapping(); }
  friend FOOTHILL_MATH Scalar operator/(Scalar a, Scalar b) { return a.value / b.value; }
  friend FOOTHILL_MATH Scalar operator&(Scalar a, Scalar b) { return a.value & b.value; }
  friend FOOTHILL_MATH Scalar operator^(Scalar a, Scalar b) { return a.value ^ b.value; }
  friend FOOTHILL_MATH Scalar operator<<(Scalar a, int bits) { return a.value << bits; }

  friend FOOTHILL_MATH Flag operator==(Scalar a, Scalar b) { return {a.value == b.value}; }
  friend FOOTHILL_MATH Flag operator<(Scalar a, Scalar b) { return {a.value < b.value}; }
  friend FOOTHILL_MATH Flag operator<=(Scalar a, Scalar b) { return {a.value <= b.value}; }
  friend FOOTHILL_MATH Flag operator>(Scalar a, Scalar b) { return b < a; }

  friend FOOTHILL_MATH Scalar Where(Flag mask, Scalar a, Scalar b) {
    return mask.value ? a.value : b.value;
  }
  friend FOOTHILL_MATH Scalar MulAdd(Scalar a, Scalar b, Scalar c) {
    if constexpr (std::is_integral_v<T>) {
      return a * b + c;
    } else {
      return std::fma(a.value, b.value, c.value);
    }
  }
  friend FOOTHILL_MATH Scalar Min(Scalar a, Scalar b) { return std::fmin(a.value, b.value); }
  friend FOOTHILL_MATH Scalar Max(Scalar a, Scalar b) { return std::fmax(a.value, b.value); }
  friend FOOTHILL_MATH Scalar Round(Scalar a) { return std::rint(a.value); }
  friend FOOTHILL_MATH Scalar Sqrt(Scalar a) { return std::sqrt(a.value); }
  friend FOOTHILL_MATH Scalar CopySign(Scalar a, Scalar b) {
    return std::copysign(a.value, b.value);
  }
  friend FOOTHILL_MATH Scalar Abs(Scalar a) {
    if constexpr (std::is_integral_v<T>) {
      return a.value < 0 ? -a : a;
    } else {
      return std::fabs(a.value);
    }
  }

  friend FOOTHILL_MATH Scalar<Unsigned> Bits(Scalar a) { return BitCast<Unsigned>(a.value); }
  friend FOOTHILL_MATH Scalar<Real> FromBits(Scalar bits) { return BitCast<Real>(bits.value); }
  friend FOOTHILL_MATH Scalar<Real> FromSigned(Scalar bits) {
    return static_cast<Real>(static_cast<std::make_signed_t<Unsigned>>(bits.value));
  }
  friend FOOTHILL_MATH Scalar<Real> FromUnsigned(Scalar bits) {
    return static_cast<Real>(bits.value);
  }
};

template <class Function, class T, class... More>
FOOTHILL_MATH Scalar<T> EachLane(const Function& function, Scalar<T> first, More... more) {
  return function(first.value, more.value...);
}

// The steps of a GPU's own division, less the test and the branch for extreme exponents.
FOOTHILL_MATH Scalar<float> ModerateQuotient(Scalar<float> a, Scalar<float> b) {
  Scalar<float> estimate;
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate.value) : "f"(b.value));
#else
  estimate = 1.0F / b;
#endif
  const Scalar<float> reciprocal = MulAdd(estimate, MulAdd(-b, estimate, 1.0F), estimate);
  const Scalar<float> quotient = a * reciprocal;
  return MulAdd(reciprocal, MulAdd(-b, quotient, a), quotient);
}

struct WideProduct {
  Scalar<uint32_t> high;
  Scalar<uint32_t> low;
};

FOOTHILL_MATH WideProduct MulWide(Scalar<uint32_t> word, uint32_t factor) {
  const uint64_t product = uint64_t{word.value} * factor;
  return {static_cast<uint32_t>(product >> 32), static_cast<uint32_t>(product)};
}

}  // namespace foothill::math
