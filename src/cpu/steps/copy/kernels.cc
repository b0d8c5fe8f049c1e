// Copies a tile of elements between any strides. Dense rows, transposes, and sources that repeat,
// run backwards or hold every second or fourth element move as vectors; the rest move one element
// at a time, which is as fast as the processors' own gathers.

#include <cstdlib>
#include <cstring>
#include <utility>

#include "cpu/simd/access.h"
#include "cpu/simd/line.h"
#include "cpu/simd/transpose.h"
#include "cpu/steps/copy/kernels.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

Tile Transposed(const Tile& tile) {
  return {tile.data, tile.columns, tile.rows, tile.column_stride, tile.row_stride};
}

template <class Word, int kSide>
HWY_INLINE void TransposeSquare(const std::byte* from, int64_t from_pitch, std::byte* to,
                                int64_t to_pitch) {
  const hn::FixedTag<Word, kSide> d;
  hn::Vec<decltype(d)> lines[kSide];
  FOOTHILL_UNROLL for (int i = 0; i < kSide; ++i) {
    lines[i] = hn::LoadU(d, reinterpret_cast<const Word*>(from + i * from_pitch));
  }
  TransposeLines(d, lines);
  FOOTHILL_UNROLL for (int i = 0; i < kSide; ++i) {
    hn::StoreU(lines[i], d, reinterpret_cast<Word*>(to + i * to_pitch));
  }
}

// The source's rows and the target's columns are dense. Squares at the edges overlap their
// neighbours.
template <class Word, int64_t kSide>
void TransposeBySquares(const Tile& from, const Tile& to) {
  constexpr int64_t kSize = sizeof(Word);
  const std::byte* const source = from.data;
  std::byte* const target = to.data;
  const int64_t from_pitch = from.row_stride;
  const int64_t to_pitch = to.column_stride;
  const int64_t last_row = from.rows - kSide;
  const int64_t last_column = from.columns - kSide;
  const auto square = [&](int64_t row, int64_t column) FOOTHILL_INLINE {
    row = std::min(row, last_row);
    column = std::min(column, last_column);
    TransposeSquare<Word, kSide>(source + row * from_pitch + column * kSize, from_pitch,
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

// A square of whole cache lines needs each only once, so it does not matter if they evict each
// other.
template <class Word>
void Transpose(const Tile& from, const Tile& to) {
  if constexpr (sizeof(Word) >= 4 && kVectorBytes == kCacheLine) {
    if (std::min(from.rows, from.columns) >= kLanes<Word>) {
      return TransposeBySquares<Word, kLanes<Word>>(from, to);
    }
  }
  TransposeBySquares<Word, 16 / sizeof(Word)>(from, to);
}

// Dense rows of at least 2 and less than twice kPiece bytes, each as one or two pieces.
template <int64_t kPiece = 16>
void CopyShortRows(const Tile from, const Tile to, int64_t bytes) {
  if constexpr (kPiece > 2) {
    if (bytes < kPiece) return CopyShortRows<kPiece / 2>(from, to, bytes);
  }
  if (bytes == kPiece) {
    return CopyLine<kPiece>(from.data, from.row_stride, to.data, to.row_stride, to.rows, {});
  }
#pragma GCC unroll 4
  for (int64_t row = 0; row < to.rows; ++row) {
    const std::byte* const source = from.data + row * from.row_stride;
    std::byte* const target = to.data + row * to.row_stride;
    std::memcpy(target, source, kPiece);
    std::memcpy(target + bytes - kPiece, source + bytes - kPiece, kPiece);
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
  if (from.column_stride == kSize && to.column_stride == kSize && from.columns > 1 &&
      from.columns < 32 / kSize) {
    return CopyShortRows(from, to, from.columns * kSize);
  }
  constexpr int64_t kShortLine = 8;
  if (from.columns < kShortLine && from.rows > from.columns) {
    from = Transposed(from);
    to = Transposed(to);
  }
  for (int64_t row = 0; row < from.rows; ++row) {
    CopyLine<kSize>(from.data + row * from.row_stride, from.column_stride,
                    to.data + row * to.row_stride, to.column_stride, from.columns,
                    {from.row_stride, to.row_stride});
  }
}

}  // namespace

void StreamRun(const std::byte* from, std::byte* to, int64_t bytes) {
  const Tag<uint8_t> d;
  int64_t i = std::min(bytes, BytesToAlignment(to, kVectorBytes));
  CopyShortRun(from, to, i);
  for (; i + kVectorBytes <= bytes; i += kVectorBytes) {
    Prefetch<1>(from + i);
    hn::Stream(hn::LoadU(d, reinterpret_cast<const uint8_t*>(from + i)), d,
               reinterpret_cast<uint8_t*>(to + i));
  }
  CopyShortRun(from + i, to + i, bytes - i);
}

CopyKernel FindCopy(int element_bytes) {
  return WithSize(element_bytes, [](auto size) -> CopyKernel { return CopyTile<size()>; });
}

}  // namespace foothill::cpu::FOOTHILL_ISA
