// Element sizes, and binary16 conversion. It is all in integers, so no floating-point mode matters.
#include <algorithm>
#include <bit>
#include <cstdint>

#include "acl/acl_base.h"
#include "base/dtype.h"

namespace {

constexpr uint32_t kFloatInfinity = 0x7F800000;
constexpr uint32_t kHalfInfinity = 0x7C00;
constexpr uint32_t kHalfQuietBit = 0x200;
constexpr int kFloatFraction = 23;
constexpr int kHalfFraction = 10;
constexpr int kExtraFraction = kFloatFraction - kHalfFraction;
constexpr int kExtraBias = 127 - 15;

// To nearest, with ties to even.
uint32_t ShiftAndRound(uint32_t bits, int shift) {
  return (bits + (uint32_t{1} << (shift - 1)) - 1 + ((bits >> shift) & 1)) >> shift;
}

uint32_t NarrowMagnitude(uint32_t bits) {
  const uint32_t fraction = bits & ((1 << kFloatFraction) - 1);
  if (bits > kFloatInfinity) return kHalfInfinity | kHalfQuietBit | fraction >> kExtraFraction;
  const int exponent = static_cast<int>(bits >> kFloatFraction) - kExtraBias;
  if (exponent > 0) {
    return std::min(ShiftAndRound(bits - (kExtraBias << kFloatFraction), kExtraFraction),
                    kHalfInfinity);
  }
  return ShiftAndRound(fraction | 1 << kFloatFraction, std::min(kExtraFraction + 1 - exponent, 31));
}

uint32_t WidenMagnitude(uint32_t bits) {
  if (bits == 0) return 0;
  if (bits >= kHalfInfinity) return kFloatInfinity | bits << kExtraFraction;
  // A subnormal's leading bit moves up to become the implicit one.
  const int shift = std::max(std::countl_zero(bits) - (31 - kHalfFraction), 0);
  return (bits << (kExtraFraction + shift)) + ((kExtraBias - shift) << kFloatFraction);
}

}  // namespace

size_t aclDataTypeSize(aclDataType dataType) {
  return foothill::SizeOf(static_cast<foothill::DType>(dataType));
}

float aclFloat16ToFloat(aclFloat16 value) {
  return std::bit_cast<float>((value & 0x8000U) << 16 | WidenMagnitude(value & 0x7FFFU));
}

aclFloat16 aclFloatToFloat16(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  return (bits >> 16 & 0x8000) | NarrowMagnitude(bits & 0x7FFFFFFF);
}
