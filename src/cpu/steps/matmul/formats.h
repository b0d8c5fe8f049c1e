#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "cpu/simd/storage.h"
#include "cpu/steps/matmul/kernels.h"

// How the elements of a factor get from memory into vectors of the computed type.
namespace foothill::cpu::FOOTHILL_ISA::factors {

// Two BFLOAT16 terms of a sum, which move as one float.
struct BFloat16Pair {
  float bits;
};
struct Int4 {};  // two in a byte, the even one in the low nibble

template <class Stored>
struct Format {
  static constexpr bool kNibbles = std::is_same_v<Stored, Int4>;
  static constexpr bool kScaled = sizeof(Stored) == 1;
  using T = std::conditional_t<sizeof(Stored) == 8, Stored, float>;
  using V = hn::Vec<Tag<T>>;
  static constexpr int64_t kStep = kLanes<T>;

  static constexpr int64_t Bytes(int64_t count) {
    return kNibbles ? count >> 1 : count * int64_t{sizeof(Stored)};
  }

  // `count` elements in order, and zeros after them. Scaled ones come only in whole vectors.
  static HWY_INLINE V Load(const std::byte* from, int64_t count = kStep) {
    const Tag<T> d;
    const hn::RebindToSigned<Tag<T>> di;
    if constexpr (kNibbles) {
      const hn::Rebind<uint8_t, Tag<T>> bytes;
      const auto half = hn::ResizeBitCast(bytes, Raw(hn::Half<decltype(bytes)>(), from, kStep));
      const auto twice = hn::PromoteTo(di, hn::InterleaveLower(bytes, half, half));
      const auto high = hn::OddEven(hn::ShiftLeft<24>(twice), hn::ShiftLeft<28>(twice));
      return hn::ConvertTo(d, hn::ShiftRight<28>(high));
    } else if constexpr (kScaled) {
      return hn::ConvertTo(d, hn::PromoteTo(di, Raw(hn::Rebind<int8_t, Tag<T>>(), from, kStep)));
    } else if constexpr (std::is_same_v<Stored, Float16>) {
      return WidenFloat16(d, Raw(hn::Rebind<uint16_t, Tag<T>>(), from, count));
    } else if constexpr (std::is_same_v<Stored, BFloat16>) {
      const auto words = Raw(hn::Rebind<uint16_t, Tag<T>>(), from, count);
      return hn::BitCast(d, hn::ShiftLeft<16>(hn::PromoteTo(di, words)));
    } else {
      return Raw(d, from, count);
    }
  }

 private:
  template <class D>
  static FOOTHILL_PARTIAL hn::Vec<D> RawPart(D d, const std::byte* from, int64_t count) {
    return hn::LoadN(d, reinterpret_cast<const hn::TFromD<D>*>(from), count);
  }

  template <class D>
  static HWY_INLINE hn::Vec<D> Raw(D d, const std::byte* from, int64_t count) {
    if (count == kStep) return hn::LoadU(d, reinterpret_cast<const hn::TFromD<D>*>(from));
    return RawPart(d, from, count);
  }
};

// Which of two NaNs a sum keeps depends on its register in a tile, and so on the threads.
template <class D>
HWY_INLINE hn::Vec<D> CanonicalizeNaN(D d, hn::Vec<D> sums) {
  using T = hn::TFromD<D>;
  if constexpr (std::is_floating_point_v<T>) {
    return hn::IfThenElse(hn::IsNaN(sums), hn::Set(d, std::numeric_limits<T>::quiet_NaN()), sums);
  } else {
    return sums;
  }
}

template <class T>
HWY_INLINE void Put(hn::Vec<Tag<T>> vector, std::byte* to, int64_t count) {
  if (count == kLanes<T>) return hn::StoreU(vector, Tag<T>(), reinterpret_cast<T*>(to));
  StorePart(vector, reinterpret_cast<T*>(to), 0, count);
}

}  // namespace foothill::cpu::FOOTHILL_ISA::factors
