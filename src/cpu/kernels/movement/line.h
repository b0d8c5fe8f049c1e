#pragma once

#include <cstring>
#include <type_traits>

#include "cpu/kernels/access.h"

// Copying one line of elements, whose size alone matters.
namespace foothill::cpu::FOOTHILL_ISA {

// Calls function(std::integral_constant) for a size of 1, 2, 4, 8 or else 16.
template <class Function>
auto WithSize(int element_bytes, const Function& function) {
  if (element_bytes == 1) return function(std::integral_constant<int, 1>());
  if (element_bytes == 2) return function(std::integral_constant<int, 2>());
  if (element_bytes == 4) return function(std::integral_constant<int, 4>());
  if (element_bytes == 8) return function(std::integral_constant<int, 8>());
  return function(std::integral_constant<int, 16>());
}

template <int kSize>
using WordOf = hwy::UnsignedFromSize<std::min(kSize, 8)>;

// Copies the first elements of a line into adjacent ones, and returns how many.
template <class Word>
HWY_INLINE int64_t GatherVectors(const std::byte* from, int64_t stride, std::byte* to,
                                 int64_t count) {
  const Tag<Word> d;
  constexpr int64_t kStep = kLanes<Word>;
  constexpr int64_t kSize = sizeof(Word);
  const auto* source = reinterpret_cast<const Word*>(from);
  auto* target = reinterpret_cast<Word*>(to);
  int64_t i = 0;
  if (stride == 0) {
    Word value = 0;
    std::memcpy(&value, from, kSize);
    for (; i + kStep <= count; i += kStep) hn::StoreU(hn::Set(d, value), d, target + i);
    if (i > 0 && i < count) {
      hn::StoreU(hn::Set(d, value), d, target + count - kStep);
      i = count;
    }
  } else if (stride == -kSize) {
    for (; i + kStep <= count; i += kStep) {
      hn::StoreU(hn::Reverse(d, hn::LoadU(d, source - i - (kStep - 1))), d, target + i);
    }
  } else if (stride == 2 * kSize) {
    // Stops short of the last element, since the word behind it may not be memory.
    for (; i + kStep < count; i += kStep) {
      Prefetch<2 * kVectorBytes>(source + 2 * i);
      const auto low = hn::LoadU(d, source + 2 * i);
      hn::StoreU(hn::ConcatEven(d, hn::LoadU(d, source + 2 * i + kStep), low), d, target + i);
    }
  }
  return i;
}

// Copies the first elements of a dense line to every other place, and returns how many. Only
// AVX-512 can leave the places in between untouched.
template <class Word>
HWY_INLINE int64_t SpreadVectors(const std::byte* from, std::byte* to, int64_t count) {
  int64_t i = 0;
  if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3 && sizeof(Word) < 8) {
    const Tag<Word> d;
    const hn::RepartitionToWide<Tag<Word>> wide;
    const hn::Half<Tag<Word>> half;
    const auto even = hn::TestBit(hn::Iota(d, 1), hn::Set(d, 1));
    auto* target = reinterpret_cast<Word*>(to);
    for (; i + kLanes<Word> / 2 < count; i += kLanes<Word> / 2) {
      const auto words = hn::LoadU(half, reinterpret_cast<const Word*>(from) + i);
      Prefetch<kVectorBytes>(target + 2 * i);
      hn::BlendedStore(hn::BitCast(d, hn::PromoteTo(wide, words)), even, d, target + 2 * i);
    }
  }
  return i;
}

template <int kSize>
HWY_INLINE void CopyLine(const std::byte* from, int64_t from_stride, std::byte* to,
                         int64_t to_stride, int64_t count) {
  int64_t i = 0;
  if (to_stride == kSize) {
    if (from_stride == kSize) {
      std::memcpy(to, from, count * kSize);
      return;
    }
    if constexpr (kSize <= 8) i = GatherVectors<WordOf<kSize>>(from, from_stride, to, count);
  } else if (to_stride == 2 * kSize && from_stride == kSize) {
    i = SpreadVectors<WordOf<kSize>>(from, to, count);
  }
#pragma GCC unroll 4
  for (; i < count; ++i) std::memcpy(to + i * to_stride, from + i * from_stride, kSize);
}

}  // namespace foothill::cpu::FOOTHILL_ISA
