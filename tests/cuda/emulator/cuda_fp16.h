// Stands in for the toolkit's header of this name.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace foothill::emulator {

// A 16-bit float, converted by the definition of the format.
template <int kFractionBits>
struct ShortFloat {
  static constexpr int kInfinity = 0x7FFF >> kFractionBits << kFractionBits;
  static constexpr int kLeastExponent = 2 - (1 << (14 - kFractionBits));

  uint16_t bits;

  static ShortFloat Nearest(double value) {
    if (std::isnan(value)) return {0x7FFF};
    const double size = std::min(std::fabs(value), 0x1p128);
    const int exponent = std::max(std::ilogb(size), kLeastExponent);
    const auto units = static_cast<int>(std::rint(std::ldexp(size, kFractionBits - exponent)));
    const int magnitude =
        std::min(((exponent - kLeastExponent) << kFractionBits) + units, kInfinity);
    return {static_cast<uint16_t>(magnitude | (std::signbit(value) ? 0x8000 : 0))};
  }

  float Value() const {
    const int magnitude = bits & 0x7FFF;
    if (magnitude > kInfinity) return NAN;
    const int scale = std::max((magnitude >> kFractionBits) - 1, 0);
    const auto units = static_cast<float>(magnitude - (scale << kFractionBits));
    const float size = magnitude == kInfinity
                           ? INFINITY
                           : std::ldexp(units, scale + kLeastExponent - kFractionBits);
    return bits == magnitude ? size : -size;
  }
};

}  // namespace foothill::emulator

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's spelling
using __half = foothill::emulator::ShortFloat<10>;
inline __half __ushort_as_half(uint16_t bits) { return {bits}; }
inline uint16_t __half_as_ushort(__half value) { return value.bits; }
inline float __half2float(__half value) { return value.Value(); }
inline __half __float2half_rn(float value) { return __half::Nearest(value); }
inline __half __double2half(double value) { return __half::Nearest(value); }
// NOLINTEND(bugprone-reserved-identifier)
