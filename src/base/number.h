#pragma once

#include <cstdint>

namespace foothill {

// The value of an aclScalar. An integer never passes through floating point.
struct Number {
  enum class Kind { kBool, kInteger, kReal };  // in the order of PyTorch's type promotion

  Kind kind = Kind::kInteger;
  int64_t integer = 0;  // unless it is real; a UINT64 from 2^63 on is
  double real = 0;      // for every kind

  static constexpr Number Integer(int64_t value) {
    return {Kind::kInteger, value, static_cast<double>(value)};
  }
  static constexpr Number Real(double value) { return {Kind::kReal, 0, value}; }
};

}  // namespace foothill
