#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/dtype.h"
#include "math/scalar_pack.h"

#define FOOTHILL_DEVICE __device__ __forceinline__

// An array stays in registers only if every loop over it is unrolled.
#ifdef __CUDA_ARCH__
#define FOOTHILL_UNROLL _Pragma("unroll")
#define FOOTHILL_NO_UNROLL _Pragma("unroll 1")
#else
#define FOOTHILL_UNROLL
#define FOOTHILL_NO_UNROLL
#endif

// Declares the shared memory whose size a launch gives.
#ifndef FOOTHILL_DYNAMIC_SHARED
#define FOOTHILL_DYNAMIC_SHARED(type, name) extern __shared__ type name[]
#endif

// Moves elements between their type in memory and registers.
namespace foothill::cuda {

using math::BitCast;
using math::ScalarPack;

enum class Float16 : uint16_t {};
enum class BFloat16 : uint16_t {};

template <class T>
inline constexpr auto kPrecisionOf = sizeof(T) == 2 ? math::Precision::kHalf
                                                    : math::Precision::kFull;

template <class Real, class T>
FOOTHILL_DEVICE ScalarPack<Real> Widen(T element) {
  if constexpr (std::is_same_v<T, Float16>) {
    return __half2float(__ushort_as_half(static_cast<uint16_t>(element)));
  } else if constexpr (std::is_same_v<T, BFloat16>) {
    return BitCast<float>(static_cast<uint32_t>(element) << 16);
  } else {
    return element;
  }
}

// Rounds once, to nearest.
template <class T, class Real>
FOOTHILL_DEVICE T Narrow(ScalarPack<Real> x) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(x.value);
  } else if constexpr (std::is_same_v<Real, double>) {
    return T{std::is_same_v<T, Float16> ? __half_as_ushort(__double2half(x.value))
                                        : __bfloat16_as_ushort(__double2bfloat16(x.value))};
  } else {
    return T{std::is_same_v<T, Float16> ? __half_as_ushort(__float2half_rn(x.value))
                                        : __bfloat16_as_ushort(__float2bfloat16_rn(x.value))};
  }
}

// The widest access that a thread can make.
inline constexpr int kChunkBytes = 16;
template <class T>
inline constexpr int kChunkSize = kChunkBytes / sizeof(T);
template <class T>
using Chunk = std::array<T, kChunkSize<T>>;

template <int kBytes>
using WordOf = std::conditional_t<
    kBytes == 1, uint8_t,
    std::conditional_t<kBytes == 2, uint16_t,
                       std::conditional_t<kBytes == 4, uint32_t,
                                          std::conditional_t<kBytes == 8, uint64_t, uint4>>>>;

FOOTHILL_MATH bool IsAligned(const std::byte* address, int64_t bytes) {
  return reinterpret_cast<uintptr_t>(address) % bytes == 0;
}

// Each is one instruction, which faults at a misaligned address.
template <class T>
FOOTHILL_DEVICE T Load(const std::byte* from) {
  assert(IsAligned(from, sizeof(T)));
  const auto word = *reinterpret_cast<const WordOf<sizeof(T)>*>(from);
  return BitCast<T>(word);
}

template <class T>
FOOTHILL_DEVICE void Store(const T& value, std::byte* to) {
  assert(IsAligned(to, sizeof(T)));
  *reinterpret_cast<WordOf<sizeof(T)>*>(to) = BitCast<WordOf<sizeof(T)>>(value);
}

// Calls function(T()) with the type of a floating-point dtype that is no wider than Real.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Real = float, class Function>
FOOTHILL_MATH auto WithFloatType(DType dtype, const Function& function) {
  if constexpr (std::is_same_v<Real, double>) {
    if (dtype == DType::kDouble) return function(double{});
  }
  if (dtype == DType::kFloat) return function(float{});
  if (dtype == DType::kFloat16) return function(Float16{});
  return function(BFloat16{});
}

// Calls function(Word()) with the unsigned integer of 1, 2, 4 or else 8 bytes.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Function>
FOOTHILL_MATH auto WithWord(int bytes, const Function& function) {
  if (bytes == 1) return function(uint8_t{});
  if (bytes == 2) return function(uint16_t{});
  if (bytes == 4) return function(uint32_t{});
  return function(uint64_t{});
}

}  // namespace foothill::cuda
