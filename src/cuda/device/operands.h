#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/scalar.h"
#include "cuda/device/elements.h"
#include "cuda/job.h"

// Loads, converts and stores elements whose dtype is known only as the kernel runs.
namespace foothill::cuda {

struct Operand {
  std::byte* base = nullptr;
  DType dtype = DType::kBool;
  int size = 1;
  // In each word of up to 8 bytes, the bits that make an element true: all but a float's sign.
  uint64_t truth_mask = ~uint64_t{0};
  uint64_t one = 1;
};

inline Operand OperandAt(const Job& job, int index) {
  const DType dtype = job.TypeOf(index);
  const auto with = [&](uint64_t truth_mask, uint64_t one) {
    return Operand{job.Address(index), dtype, SizeOf(dtype), truth_mask, one};
  };
  switch (dtype) {
    case DType::kFloat16:
      return with(0x7FFF, 0x3C00);
    case DType::kBFloat16:
      return with(0x7FFF, 0x3F80);
    case DType::kFloat:
    case DType::kComplex64:
      return with(0x7FFFFFFF7FFFFFFF, 0x3F800000);
    case DType::kDouble:
    case DType::kComplex128:
      return with(0x7FFFFFFFFFFFFFFF, 0x3FF0000000000000);
    default:
      return with(~uint64_t{0}, 1);
  }
}

// The bits of an element of any dtype.
struct Raw {
  uint64_t low;
  uint64_t high;
};

// A complex number is aligned to the size of one part only.
FOOTHILL_DEVICE Raw LoadRaw(const Operand& operand, int64_t offset) {
  const std::byte* from = operand.base + offset;
  if (operand.dtype == DType::kComplex64) {
    return {Load<uint32_t>(from) | uint64_t{Load<uint32_t>(from + 4)} << 32, 0};
  }
  return {WithWord(operand.size, [&](auto word) -> uint64_t { return Load<decltype(word)>(from); }),
          operand.dtype == DType::kComplex128 ? Load<uint64_t>(from + 8) : 0};
}

FOOTHILL_DEVICE void StoreRaw(Raw raw, const Operand& operand, int64_t offset) {
  std::byte* to = operand.base + offset;
  if (operand.dtype == DType::kComplex64) {
    Store(static_cast<uint32_t>(raw.low), to);
    Store(static_cast<uint32_t>(raw.low >> 32), to + 4);
    return;
  }
  WithWord(operand.size, [&](auto word) { Store(static_cast<decltype(word)>(raw.low), to); });
  if (operand.dtype == DType::kComplex128) Store(raw.high, to + 8);
}

// T is float, double or int64_t, and the last is for BOOL and integer dtypes alone.
template <class T>
FOOTHILL_DEVICE T NumberFrom(uint64_t bits, DType dtype) {
  if constexpr (std::is_floating_point_v<T>) {
    if (dtype == DType::kFloat) return BitCast<float>(static_cast<uint32_t>(bits));
    if (dtype == DType::kFloat16)
      return Widen<float>(static_cast<Float16>(static_cast<uint16_t>(bits))).value;
    if (dtype == DType::kBFloat16)
      return Widen<float>(static_cast<BFloat16>(static_cast<uint16_t>(bits))).value;
    if (dtype == DType::kDouble) return static_cast<T>(BitCast<double>(bits));
  }
  auto whole = static_cast<int64_t>(bits);
  if (dtype == DType::kBool) whole = bits != 0 ? 1 : 0;
  if (dtype == DType::kInt8)
    whole = static_cast<int8_t>(bits);  // NOLINT(bugprone-signed-char-misuse)
  if (dtype == DType::kInt16) whole = static_cast<int16_t>(bits);
  if (dtype == DType::kInt32) whole = static_cast<int32_t>(bits);
  return static_cast<T>(whole);
}

// Converts as a Copy does. A complex number gets the value as its real part.
template <class T>
FOOTHILL_DEVICE uint64_t BitsFrom(T value, DType dtype) {
  using Real = std::conditional_t<std::is_integral_v<T>, float, T>;
  const ScalarPack<Real> real = static_cast<Real>(value);
  if (dtype == DType::kFloat || dtype == DType::kComplex64)
    return BitCast<uint32_t>(Narrow<float>(real));
  if (dtype == DType::kFloat16) return static_cast<uint16_t>(Narrow<Float16>(real));
  if (dtype == DType::kBFloat16) {
    // FLOAT16 needs no such care, since an integer that FLOAT rounds is beyond its range.
    if constexpr (std::is_integral_v<T>) {
      return static_cast<uint16_t>(Narrow<BFloat16>(ScalarPack<double>(ForNarrowing(value))));
    } else {
      return static_cast<uint16_t>(Narrow<BFloat16>(real));
    }
  }
  if (dtype == DType::kDouble || dtype == DType::kComplex128) {
    return BitCast<uint64_t>(static_cast<double>(value));
  }
  if (dtype == DType::kBool) return value != 0 ? 1 : 0;
  if constexpr (std::is_floating_point_v<T>) {
    const uint64_t limit = uint64_t{1} << (dtype == DType::kInt64 ? 63 : 31);
    if (value >= static_cast<T>(limit)) return limit - 1;
    if (!(value > -static_cast<T>(limit))) return value < 0 ? 0 - limit : 0;
  }
  return static_cast<int64_t>(value);
}

// Converts the bits of an element as a Copy does.
inline __device__ __attribute__((noinline)) uint64_t ConvertBits(uint64_t bits, DType from,
                                                                 DType to) {
  if (from == DType::kDouble) return BitsFrom(NumberFrom<double>(bits, from), to);
  if (from == DType::kFloat || from == DType::kFloat16 || from == DType::kBFloat16)
    return BitsFrom(NumberFrom<float>(bits, from), to);
  return BitsFrom(NumberFrom<int64_t>(bits, from), to);
}

FOOTHILL_DEVICE void StoreAs(uint64_t bits, DType from, const Operand& operand, int64_t offset) {
  StoreRaw({from == operand.dtype ? bits : ConvertBits(bits, from, operand.dtype), 0}, operand,
           offset);
}

}  // namespace foothill::cuda
