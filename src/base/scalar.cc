#include "base/scalar.h"

#include <algorithm>
#include <cmath>

namespace foothill {
namespace {

// Rounds to nearest even in a format with these significant bits and exponents up to `highest`.
double RoundedToFormat(int digits, int highest, double value) {
  if (value == 0 || !std::isfinite(value)) return value;
  const int unit = std::max(std::ilogb(value), 1 - highest) - digits + 1;
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -unit)), unit);
  return std::ilogb(rounded) > highest ? std::copysign(HUGE_VAL, value) : rounded;
}

}  // namespace

double Scalar::RoundedTo(DType dtype) const {
  if (!kFloatTypes.Contains(dtype)) return real;
  const double value = kind != Kind::kReal ? ForNarrowing(integer)
                       : integer != 0      ? ForNarrowing(static_cast<uint64_t>(integer))
                                           : real;
  if (dtype == DType::kFloat) return static_cast<float>(value);
  return dtype == DType::kFloat16 ? RoundedToFormat(11, 15, value) : RoundedToFormat(8, 127, value);
}

}  // namespace foothill
