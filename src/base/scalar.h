#pragma once

#include <cstdint>
#include <limits>

#include "base/dtype.h"

namespace foothill {

// A double that rounds to FLOAT or a 16-bit float exactly as the integer would. An integer of more
// than 53 bits is rounded to odd, so that it cannot land on a tie of the narrower type.
template <class Integer>
constexpr double ForNarrowing(Integer value) {
  constexpr Integer kDropped = (1 << 11) - 1;
  const Integer high = value >> 53;
  if (high == 0 || high + 1 == 0) return static_cast<double>(value);
  return static_cast<double>((value | ((value & kDropped) + kDropped)) & ~kDropped);
}

inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// The value of an aclScalar. An integer never passes through floating point.
struct Scalar {
  enum class Kind { kBool, kInteger, kReal };  // in the order of PyTorch's type promotion

  Kind kind = Kind::kInteger;
  int64_t integer = 0;  // unless it is real; a UINT64 from 2^63 on is, and keeps its bits here
  double real = 0;      // for every kind

  static constexpr Scalar Integer(int64_t value) {
    return {Kind::kInteger, value, static_cast<double>(value)};
  }
  static constexpr Scalar Bool(bool value) {
    return {Kind::kBool, value ? 1 : 0, value ? 1.0 : 0.0};
  }
  static constexpr Scalar Real(double value) { return {Kind::kReal, 0, value}; }
  static constexpr Scalar Unsigned(uint64_t value) {
    return {value <= INT64_MAX ? Kind::kInteger : Kind::kReal, static_cast<int64_t>(value),
            static_cast<double>(value)};
  }

  // The dtype of the member that holds the value exactly.
  constexpr DType dtype() const { return kind == Kind::kReal ? DType::kDouble : DType::kInt64; }

  // The nearest value of a floating-point dtype, with ties to even. It is rounded only once.
  double RoundedTo(DType dtype) const;
};

}  // namespace foothill
