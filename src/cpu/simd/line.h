#pragma once

#include <array>
#include <cstring>
#include <type_traits>

#include "cpu/simd/access.h"
#include "cpu/tile.h"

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

// How many bytes on the next line begins, on either side, so that it can be prefetched.
struct NextLine {
  int64_t from = 0;
  int64_t to = 0;
};

// Copies less than a vector as two pieces that may overlap, which is faster than a masked store.
template <int64_t kPiece = kVectorBytes / 2>
HWY_INLINE void CopyPieces(const void* from, void* to, int64_t bytes) {
  if (bytes >= kPiece) {
    std::memcpy(to, from, kPiece);
    std::memcpy(static_cast<std::byte*>(to) + bytes - kPiece,
                static_cast<const std::byte*>(from) + bytes - kPiece, kPiece);
  } else if constexpr (kPiece > 1) {
    CopyPieces<kPiece / 2>(from, to, bytes);
  }
}

HWY_NOINLINE inline void CopyShortRun(const void* from, void* to, int64_t bytes) {
  CopyPieces(from, to, bytes);
}

// Only a run of this many bytes repays the time that memcpy and memset take to start.
inline constexpr int64_t kLongRun = 8192;

// Whole vectors, of which the first and the last may overlap the aligned ones between.
HWY_INLINE void CopyRun(const std::byte* from, std::byte* to, int64_t bytes, NextLine next) {
  const Tag<uint8_t> d;
  const auto* source = reinterpret_cast<const uint8_t*>(from);
  auto* target = reinterpret_cast<uint8_t*>(to);
  if (bytes < kVectorBytes) return CopyShortRun(from, to, bytes);
  if (bytes >= kLongRun) {
    std::memcpy(to, from, bytes);
    return;
  }
  const int64_t last = bytes - kVectorBytes;
  hn::StoreU(hn::LoadU(d, source), d, target);
  for (int64_t i = BytesToAlignment(to + 1, kVectorBytes) + 1; i < last; i += kVectorBytes) {
    Prefetch<1>(from + i, next.from);
    Prefetch<1>(to + i, next.to);
    hn::Store(hn::LoadU(d, source + i), d, target + i);
  }
  hn::StoreU(hn::LoadU(d, source + last), d, target + last);
}

// Sets adjacent elements in the same way.
template <class Word>
HWY_INLINE void FillRun(Word value, Word* target, int64_t count) {
  const Tag<Word> d;
  const auto values = hn::Set(d, value);
  if (count < kLanes<Word>) {
    alignas(kVectorBytes) std::array<Word, kLanes<Word>> lanes;
    hn::Store(values, d, lanes.data());
    return CopyShortRun(lanes.data(), target, count * sizeof(Word));
  }
  if (value == 0 && count >= kLongRun / int64_t{sizeof(Word)}) {
    std::memset(target, 0, count * sizeof(Word));
    return;
  }
  const int64_t last = count - kLanes<Word>;
  hn::StoreU(values, d, target);
  int64_t i = BytesToAlignment(target + 1, kVectorBytes) / int64_t{sizeof(Word)} + 1;
#pragma GCC unroll 2
  for (; i < last; i += kLanes<Word>) hn::StoreU(values, d, target + i);
  hn::StoreU(values, d, target + last);
}

// Copies the first elements of a line into adjacent ones, and returns how many.
template <class Word>
HWY_INLINE int64_t GatherVectors(const std::byte* from, int64_t stride, std::byte* to,
                                 int64_t count) {
  const Tag<Word> d;
  constexpr int64_t kStep = kLanes<Word>;
  constexpr int64_t kSize = sizeof(Word);
  const auto* source = reinterpret_cast<const Word*>(from);
  auto* target = reinterpret_cast<Word*>(to);
  const auto evens = [&](int64_t first) FOOTHILL_INLINE {
    Prefetch<2 * kVectorBytes>(source + first);
    const auto low = hn::LoadU(d, source + first);
    return hn::ConcatEven(d, hn::LoadU(d, source + first + kStep), low);
  };
  int64_t i = 0;
  if (stride == 0) {
    Word value = 0;
    std::memcpy(&value, from, kSize);
    FillRun(value, target, count);
    i = count;
  } else if (stride == -kSize) {
    for (; i + kStep <= count; i += kStep) {
      hn::StoreU(hn::Reverse(d, hn::LoadU(d, source - i - (kStep - 1))), d, target + i);
    }
  } else if (stride == 2 * kSize) {
    // Stops short of the last element, since the word behind it may not be memory.
    for (; i + kStep < count; i += kStep) hn::StoreU(evens(2 * i), d, target + i);
  } else if (stride == 4 * kSize && kStep >= 8) {
    for (; i + kStep < count; i += kStep) {
      hn::StoreU(hn::ConcatEven(d, evens(4 * i + 2 * kStep), evens(4 * i)), d, target + i);
    }
  }
  return i;
}

// Copies the first elements of a dense line to every kEvery-th place, and returns how many. Only
// AVX-512 can leave the places in between untouched; elsewhere constant offsets are the gain.
template <class Word, int kEvery>
HWY_INLINE int64_t SpreadVectors(const std::byte* from, std::byte* to, int64_t count) {
  int64_t i = 0;
  if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3 && kEvery * sizeof(Word) <= 8) {
    constexpr int64_t kStep = kLanes<Word> / kEvery;
    const Tag<Word> d;
    const hn::FixedTag<Word, kStep> part;
    const Tag<hwy::UnsignedFromSize<kEvery * sizeof(Word)>> wide;
    const auto places = hn::Eq(hn::And(hn::Iota(d, 0), hn::Set(d, kEvery - 1)), hn::Zero(d));
    auto* target = reinterpret_cast<Word*>(to);
    for (; i + kStep < count; i += kStep) {
      const auto words = hn::LoadU(part, reinterpret_cast<const Word*>(from) + i);
      Prefetch<kVectorBytes>(target + kEvery * i);
      hn::BlendedStore(hn::BitCast(d, hn::PromoteTo(wide, words)), places, d, target + kEvery * i);
    }
  } else {
    constexpr int64_t kSize = sizeof(Word);
    for (; i + 8 <= count; i += 8, from += 8 * kSize, to += 8 * kEvery * kSize) {
      FOOTHILL_UNROLL for (int64_t k = 0; k < 8; ++k) {
        std::memcpy(to + kEvery * k * kSize, from + k * kSize, kSize);
      }
    }
  }
  return i;
}

template <int kSize>
HWY_INLINE void CopyLine(const std::byte* from, int64_t from_stride, std::byte* to,
                         int64_t to_stride, int64_t count, NextLine next) {
  int64_t i = 0;
  if (to_stride == kSize) {
    if (from_stride == kSize) return CopyRun(from, to, count * kSize, next);
    if constexpr (kSize <= 8) i = GatherVectors<WordOf<kSize>>(from, from_stride, to, count);
  } else if (to_stride == 2 * kSize && from_stride == kSize) {
    if constexpr (kSize <= 8) i = SpreadVectors<WordOf<kSize>, 2>(from, to, count);
  } else if (to_stride == 4 * kSize && from_stride == kSize) {
    if constexpr (kSize <= 8) i = SpreadVectors<WordOf<kSize>, 4>(from, to, count);
  }
#pragma GCC unroll 4
  for (; i < count; ++i) std::memcpy(to + i * to_stride, from + i * from_stride, kSize);
}

}  // namespace foothill::cpu::FOOTHILL_ISA
