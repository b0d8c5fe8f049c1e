#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "cuda/device/operands.h"
#include "cuda/job.h"

// Numbers of any real dtype, for the kernels that need no path for each. They are converted as by a
// Copy, and T is float, double or int64_t.
namespace foothill::cuda {

template <class T>
inline constexpr DType kDTypeOf = std::is_same_v<T, float>    ? DType::kFloat
                                  : std::is_same_v<T, double> ? DType::kDouble
                                                              : DType::kInt64;

inline __device__ __attribute__((noinline)) uint64_t LoadConverted(const std::byte* from, int size,
                                                                   DType dtype, DType to) {
  return ConvertBits(
      WithWord(size, [&](auto word) -> uint64_t { return Load<decltype(word)>(from); }), dtype, to);
}

inline __device__ __attribute__((noinline)) void StoreConverted(uint64_t bits, DType from,
                                                                std::byte* to, int size,
                                                                DType dtype) {
  bits = ConvertBits(bits, from, dtype);
  WithWord(size, [&](auto word) { Store(static_cast<decltype(word)>(bits), to); });
}

// The elements of a view, by their offsets in bytes.
struct Numbers {
  Numbers() = default;
  Numbers(const Job& job, const View& view)
      : base(job.Address(view)), dtype(view.dtype), size(SizeOf(view.dtype)) {}

  // False for an empty view.
  FOOTHILL_MATH bool Exists() const { return base != nullptr; }

  template <class T>
  FOOTHILL_DEVICE T Read(int64_t offset) const {
    if (dtype == kDTypeOf<T>) return Load<T>(base + offset);
    if constexpr (std::is_integral_v<T>) {
      if (dtype == DType::kInt32) return Load<int32_t>(base + offset);
    } else {
      if (dtype == DType::kFloat) return Load<float>(base + offset);
    }
    return BitCast<T>(
        static_cast<WordOf<sizeof(T)>>(LoadConverted(base + offset, size, dtype, kDTypeOf<T>)));
  }

  template <class T>
  FOOTHILL_DEVICE void Write(T value, int64_t offset) const {
    static_assert(std::is_floating_point_v<T> || std::is_same_v<T, int64_t>);
    if (dtype == kDTypeOf<T>) return Store(value, base + offset);
    StoreConverted(BitCast<WordOf<sizeof(T)>>(value), kDTypeOf<T>, base + offset, size, dtype);
  }

  std::byte* base = nullptr;
  DType dtype = DType::kFloat;
  int size = 4;
};

// The same by their coordinates, for a view of at most this rank. Those left out are 0.
template <int kRank>
struct Tensor : Numbers {
  Tensor() = default;
  Tensor(const Job& job, const View& view) : Numbers(job, view) {
    for (int axis = 0; axis < kRank; ++axis) strides[axis] = view.strides[axis] * size;
  }

  template <class... Coordinates>
  FOOTHILL_MATH int64_t Offset(Coordinates... coordinates) const {
    static_assert(sizeof...(coordinates) <= kRank);
    int axis = 0;
    int64_t offset = 0;
    ((offset += coordinates * strides[axis++]), ...);
    return offset;
  }

  template <class T, class... Coordinates>
  FOOTHILL_DEVICE T Get(Coordinates... coordinates) const {
    return Read<T>(Offset(coordinates...));
  }

  template <class T, class... Coordinates>
  FOOTHILL_DEVICE void Set(T value, Coordinates... coordinates) const {
    Write(value, Offset(coordinates...));
  }

  int64_t strides[kRank] = {};  // in bytes
};

}  // namespace foothill::cuda
