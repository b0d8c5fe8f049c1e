// Copies a tile of elements between any strides. Dense rows, transposes, and sources that repeat,
// run backwards or skip every other element move as vectors; the rest move one element at a time,
// which is as fast as the processors' own gathers.

#include <array>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "cpu/kernels/access.h"
#include "cpu/kernels/lookup.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

template <int kSize>
using WordOf = hwy::UnsignedFromSize<std::min(kSize, 8)>;

Tile Transposed(const Tile& tile) {
  return {tile.data, tile.columns, tile.rows, tile.column_stride, tile.row_stride};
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
  int64_t i = 0;
  if (stride == 0) {
    Word value = 0;
    std::memcpy(&value, from, kSize);
    for (; i + kStep <= count; i += kStep) hn::StoreU(hn::Set(d, value), d, target + i);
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

// A square of 16-byte lines. Interleaving the first half of the lines with the second, once for
// each bit of the side, transposes it.
template <class Word>
HWY_INLINE void TransposeSquare(const std::byte* from, int64_t from_pitch, std::byte* to,
                                int64_t to_pitch) {
  const hn::Full128<Word> d;
  constexpr int kSide = 16 / sizeof(Word);
  std::array<hn::Vec<decltype(d)>, kSide> lines;
#pragma GCC unroll 16
  for (int i = 0; i < kSide; ++i) {
    lines[i] = hn::LoadU(d, reinterpret_cast<const Word*>(from + i * from_pitch));
  }
#pragma GCC unroll 4
  for (int done = 1; done < kSide; done *= 2) {
    const auto before = lines;
#pragma GCC unroll 8
    for (size_t i = 0; i < kSide / 2; ++i) {
      lines[2 * i] = hn::InterleaveLower(d, before[i], before[i + kSide / 2]);
      lines[2 * i + 1] = hn::InterleaveUpper(d, before[i], before[i + kSide / 2]);
    }
  }
#pragma GCC unroll 16
  for (int i = 0; i < kSide; ++i)
    hn::StoreU(lines[i], d, reinterpret_cast<Word*>(to + i * to_pitch));
}

// The source's rows and the target's columns are dense. Squares at the edges overlap their
// neighbours.
template <class Word>
void Transpose(const Tile& from, const Tile& to) {
  constexpr int64_t kSize = sizeof(Word);
  constexpr int64_t kSide = 16 / kSize;
  const std::byte* const source = from.data;
  std::byte* const target = to.data;
  const int64_t from_pitch = from.row_stride;
  const int64_t to_pitch = to.column_stride;
  const int64_t last_row = from.rows - kSide;
  const int64_t last_column = from.columns - kSide;
  const auto square = [&](int64_t row, int64_t column) FOOTHILL_INLINE {
    row = std::min(row, last_row);
    column = std::min(column, last_column);
    TransposeSquare<Word>(source + row * from_pitch + column * kSize, from_pitch,
                          target + column * to_pitch + row * kSize, to_pitch);
  };
  // Lines that lie far apart evict each other, so finish a few of those before the next few.
  constexpr int64_t kAhead = 16;
  if (std::abs(from_pitch) >= std::abs(to_pitch)) {
    for (int64_t row = 0; row < last_row + kSide; row += kSide) {
      for (int64_t column = 0; column < last_column + kSide; column += kSide) {
        Prefetch<1>(source + column / 4 * 4 * kSize,
                    (row + kAhead + column / kSide % 4) * from_pitch);
        square(row, column);
      }
    }
  } else {
    for (int64_t column = 0; column < last_column + kSide; column += kSide) {
      for (int64_t row = 0; row < last_row + kSide; row += kSide) square(row, column);
    }
  }
}

template <int kSize>
void CopyTile(const Tile& source, const Tile& target) {
  Tile from = source;
  Tile to = target;
  if constexpr (kSize <= 8) {
    if (std::min(from.rows, from.columns) >= 16 / kSize) {
      if (from.column_stride == kSize && to.row_stride == kSize) {
        return Transpose<WordOf<kSize>>(from, to);
      }
      if (from.row_stride == kSize && to.column_stride == kSize) {
        return Transpose<WordOf<kSize>>(Transposed(from), Transposed(to));
      }
    }
  }
  constexpr int64_t kShortLine = 8;
  if (from.columns < kShortLine && from.rows > from.columns) {
    from = Transposed(from);
    to = Transposed(to);
  }
  for (int64_t row = 0; row < from.rows; ++row) {
    CopyLine<kSize>(from.data + row * from.row_stride, from.column_stride,
                    to.data + row * to.row_stride, to.column_stride, from.columns);
  }
}

}  // namespace

CopyKernel FindCopy(int element_bytes) {
  switch (element_bytes) {
    case 1:
      return CopyTile<1>;
    case 2:
      return CopyTile<2>;
    case 4:
      return CopyTile<4>;
    case 8:
      return CopyTile<8>;
    default:
      return CopyTile<16>;
  }
}

}  // namespace foothill::cpu::FOOTHILL_ISA
