#include "harness/element.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <sstream>
#include <stdexcept>

namespace foothill::test {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr auto kInfo = [] {
  std::array<DTypeInfo, 64> info;
  info[ACL_FLOAT] = {"FLOAT", 4, 24, 127};
  info[ACL_FLOAT16] = {"FLOAT16", 2, 11, 15};
  info[ACL_BF16] = {"BFLOAT16", 2, 8, 127};
  info[ACL_DOUBLE] = {"DOUBLE", 8, 53, 1023};
  info[ACL_COMPLEX64] = {"COMPLEX64", 8, 24, 127};
  info[ACL_COMPLEX128] = {"COMPLEX128", 16, 53, 1023};
  info[ACL_BOOL] = {"BOOL", 1};
  info[ACL_UINT8] = {"UINT8", 1};
  info[ACL_INT8] = {"INT8", 1};
  info[ACL_INT16] = {"INT16", 2};
  info[ACL_INT32] = {"INT32", 4};
  info[ACL_INT64] = {"INT64", 8};
  return info;
}();

template <class T>
T Load(const void* from, int index = 0) {
  T value;
  std::memcpy(&value, static_cast<const uint8_t*>(from) + index * sizeof(T), sizeof(T));
  return value;
}

// Drops the lowest `dropped` bits, rounding to nearest and ties to even.
uint32_t RoundBits(uint32_t bits, int dropped) {
  return (bits + (1U << (dropped - 1)) - 1 + ((bits >> dropped) & 1)) >> dropped;
}

constexpr uint32_t kHalfRebias = (127 - 15) << 23;

uint32_t HalfBits(float value) {
  const uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  const float size = std::fabs(value);
  if (std::isnan(value)) return sign | 0x7E00;
  if (size >= 0x1p16F) return sign | 0x7C00;
  if (size < 0x1p-14F) return sign | static_cast<uint32_t>(std::lrint(size * 0x1p24F));
  return sign | RoundBits(std::bit_cast<uint32_t>(size) - kHalfRebias, 13);
}

float HalfValue(uint32_t bits) {
  const uint32_t size = bits & 0x7FFF;
  uint32_t wide = (size << 13) + kHalfRebias;
  if (size >= 0x7C00) wide |= 0x7F800000;
  if (size < 0x400) wide = std::bit_cast<uint32_t>(static_cast<float>(size) * 0x1p-24F);
  return std::bit_cast<float>(wide | (bits & 0x8000) << 16);
}

template <class T>
Element Saturate(double value) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(value)) return {};
  if (value >= static_cast<double>(Limits::max())) return {static_cast<uint64_t>(Limits::max())};
  return {static_cast<uint64_t>(static_cast<int64_t>(std::max<double>(value, Limits::min())))};
}

template <class T>
Real DecodeComplex(const void* element) {
  return Load<T>(element, 1) == 0 ? Load<T>(element) : kNan;
}

template <int kSize>
void CopyOfSize(uint8_t* to, int64_t to_step, const uint8_t* from, int64_t from_step,
                int64_t count) {
  for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, kSize);
}

}  // namespace

const DTypeInfo& Info(aclDataType dtype) { return kInfo.at(dtype); }

bool Contains(const DTypes& dtypes, aclDataType dtype) {
  return std::find(dtypes.begin(), dtypes.end(), dtype) != dtypes.end();
}

const DTypes& AllDTypes() {
  static const DTypes all = {ACL_BOOL,  ACL_FLOAT,  ACL_FLOAT16,   ACL_BF16,
                             ACL_UINT8, ACL_INT8,   ACL_INT16,     ACL_INT32,
                             ACL_INT64, ACL_DOUBLE, ACL_COMPLEX64, ACL_COMPLEX128};
  return all;
}

double Ulp(aclDataType dtype, double value) {
  const DTypeInfo& info = Info(dtype);
  const auto power_of_two = [](int64_t n) { return std::bit_cast<double>((n + 1023) << 52); };
  const int exponent = static_cast<int>(std::bit_cast<uint64_t>(value) >> 52 & 0x7FF) - 1023;
  return power_of_two(std::clamp(exponent, 1 - info.max_exponent, info.max_exponent)) *
         power_of_two(1 - info.digits);
}

Element Encode(aclDataType dtype, double value) {
  const auto narrow = static_cast<float>(value);
  switch (dtype) {
    case ACL_FLOAT:
    case ACL_COMPLEX64:
      return {std::bit_cast<uint32_t>(narrow)};
    case ACL_DOUBLE:
    case ACL_COMPLEX128:
      return {std::bit_cast<uint64_t>(value)};
    case ACL_FLOAT16:
      return {HalfBits(narrow)};
    case ACL_BF16:
      return {RoundBits(std::bit_cast<uint32_t>(narrow), 16)};
    case ACL_BOOL:
    case ACL_UINT8:
      return Saturate<uint8_t>(value);
    case ACL_INT8:
      return Saturate<int8_t>(value);
    case ACL_INT16:
      return Saturate<int16_t>(value);
    case ACL_INT32:
      return Saturate<int32_t>(value);
    case ACL_INT64:
      return Saturate<int64_t>(value);
    default:
      throw std::logic_error("the tests cannot encode this dtype");
  }
}

Element EncodeScalar(aclDataType dtype, Real value) {
  if (dtype == ACL_INT64) return {static_cast<uint64_t>(static_cast<int64_t>(value))};
  if (dtype == ACL_UINT64) return {static_cast<uint64_t>(value)};
  return Encode(dtype, static_cast<double>(value));
}

Real Decode(aclDataType dtype, const void* element) {
  switch (dtype) {
    case ACL_FLOAT:
      return Load<float>(element);
    case ACL_DOUBLE:
      return Load<double>(element);
    case ACL_FLOAT16:
      return HalfValue(Load<uint16_t>(element));
    case ACL_BF16:
      return std::bit_cast<float>(uint32_t{Load<uint16_t>(element)} << 16);
    case ACL_COMPLEX64:
      return DecodeComplex<float>(element);
    case ACL_COMPLEX128:
      return DecodeComplex<double>(element);
    case ACL_BOOL:
    case ACL_UINT8:
      return Load<uint8_t>(element);
    case ACL_INT8:
      return Load<int8_t>(element);
    case ACL_INT16:
      return Load<int16_t>(element);
    case ACL_INT32:
      return Load<int32_t>(element);
    case ACL_INT64:
      return Load<int64_t>(element);
    default:
      throw std::logic_error("the tests cannot decode this dtype");
  }
}

bool Matches(Real found, const Bounded& right, aclDataType dtype) {
  if (std::isnan(right.value)) return std::isnan(found);
  if (right.tolerance == 0 || std::isinf(right.value)) {
    return found == right.value && std::signbit(found) == std::signbit(right.value);
  }
  if (!std::isinf(found)) return std::fabs(found - right.value) <= right.tolerance;
  // An overflow stands for every value from the step after the largest one upwards.
  const Real beyond = std::ldexp(Real{1}, Info(dtype).max_exponent + 1);
  return (found > 0 ? right.value : -right.value) + right.tolerance >= beyond;
}

std::string Mismatch(Real found, const Bounded& right) {
  std::ostringstream text;
  text.precision(20);
  text << " is " << found << "; expected " << right.value << " within " << right.tolerance;
  return text.str();
}

void Array::Set(int64_t index, Element element) {
  CopyElements(&bytes_[index * element_size_], 0, reinterpret_cast<const uint8_t*>(&element), 0, 1,
               element_size_);
}

void CopyElements(uint8_t* to, int64_t to_step, const uint8_t* from, int64_t from_step,
                  int64_t count, int64_t size) {
  if (to_step == size && from_step == size) {
    std::copy_n(from, count * size, to);
    return;
  }
  switch (size) {
    case 1:
      return CopyOfSize<1>(to, to_step, from, from_step, count);
    case 2:
      return CopyOfSize<2>(to, to_step, from, from_step, count);
    case 4:
      return CopyOfSize<4>(to, to_step, from, from_step, count);
    case 8:
      return CopyOfSize<8>(to, to_step, from, from_step, count);
    default:
      return CopyOfSize<16>(to, to_step, from, from_step, count);
  }
}

}  // namespace foothill::test
