#pragma once

#include <algorithm>

#include "cpu/steps/matmul/formats.h"

// Converts a tile into rows of the computed type. One with dense columns is transposed in
// registers, a square at a time.
namespace foothill::cpu::FOOTHILL_ISA::factors {

template <class Stored>
void PackRows(const Tile& tile, Rows to) {
  using F = Format<Stored>;
  using T = typename F::T;
  const Tile from = tile;
  for (int64_t row = 0; row < from.rows; ++row) {
    const std::byte* source = from.data + row * from.row_stride;
    std::byte* target = to.data + row * to.pitch;
    ForEachStep<F::kStep>(from.columns, [&](int64_t i, int64_t count) FOOTHILL_INLINE {
      Prefetch<1>(source + F::Bytes(i), 8 * from.row_stride);
      Put<T>(F::Load(source + F::Bytes(i), count), target + i * sizeof(T), count);
    });
  }
}

// Makes one row of pairs from every two rows of BFLOAT16.
inline void PackPairs(const Tile& tile, Rows to) {
  using F = Format<BFloat16>;
  const Tag<uint32_t> du;
  const Tile from = tile;
  for (int64_t row = 0; row < from.rows / 2; ++row) {
    ForEachStep<F::kStep>(from.columns, [&](int64_t i, int64_t count) FOOTHILL_INLINE {
      const std::byte* source = from.data + 2 * row * from.row_stride + F::Bytes(i);
      const auto low = hn::ShiftRight<16>(hn::BitCast(du, F::Load(source, count)));
      const auto high = hn::BitCast(du, F::Load(source + from.row_stride, count));
      Put<uint32_t>(hn::Or(low, high), to.data + row * to.pitch + i * sizeof(float), count);
    });
  }
}

// Interleaving the first half of the lines with the second, once for each bit of the side,
// transposes a square.
template <class T, int kDone = 1>
HWY_INLINE void TransposeLines(hn::Vec<Tag<T>> (&lines)[kLanes<T>]) {
  constexpr int kSide = kLanes<T>;
  if constexpr (kDone < kSide) {
    hn::Vec<Tag<T>> mixed[kSide];
    FOOTHILL_UNROLL for (int i = 0; i < kSide / 2; ++i) {
      mixed[2 * i] = hn::InterleaveWholeLower(Tag<T>(), lines[i], lines[i + kSide / 2]);
      mixed[2 * i + 1] = hn::InterleaveWholeUpper(Tag<T>(), lines[i], lines[i + kSide / 2]);
    }
    FOOTHILL_UNROLL for (int i = 0; i < kSide; ++i) lines[i] = mixed[i];
    TransposeLines<T, 2 * kDone>(lines);
  }
}

// The square from (row, column) on. At the tile's edge, the last column stands in for those beyond.
template <class Stored, bool kWhole>
HWY_INLINE void PackSquare(const Tile& from, const matmul::Scales& scales, int64_t row,
                           int64_t column, Rows to) {
  using F = Format<Stored>;
  using T = typename F::T;
  const int64_t rows = kWhole ? F::kStep : std::min(F::kStep, from.rows - row);
  const int64_t columns = kWhole ? F::kStep : std::min(F::kStep, from.columns - column);
  typename F::V lines[F::kStep];
  const std::byte* source = from.data + column * from.column_stride + F::Bytes(row);
  FOOTHILL_UNROLL for (int i = 0; i < F::kStep; ++i) {
    Prefetch<1, Cache::kSecondLevel>(source, F::kStep * from.column_stride);
    lines[i] = F::Load(source, rows);
    if constexpr (F::kScaled) {
      const int64_t line = column + std::min<int64_t>(i, columns - 1);
      const float scale = scales.data[line * scales.pitch + ((scales.first + row) >> scales.shift)];
      lines[i] = hn::Mul(lines[i], hn::Set(Tag<T>(), scale));
    }
    if (i + 1 < columns) source += from.column_stride;
  }
  TransposeLines<T>(lines);
  std::byte* target = to.data + row * to.pitch + column * sizeof(T);
  FOOTHILL_UNROLL for (int i = 0; i < F::kStep; ++i) {
    if (i < rows) Put<T>(lines[i], target + i * to.pitch, columns);
  }
}

template <class Stored>
void PackColumns(const Tile& tile, const matmul::Scales& its_scales, Rows to) {
  constexpr int64_t kSide = Format<Stored>::kStep;
  const Tile from = tile;
  const matmul::Scales scales = its_scales;
  for (int64_t column = 0; column < from.columns; column += kSide) {
    int64_t row = 0;
    if (column + kSide <= from.columns) {
      for (; row + kSide <= from.rows; row += kSide) {
        PackSquare<Stored, true>(from, scales, row, column, to);
      }
    }
    for (; row < from.rows; row += kSide) PackSquare<Stored, false>(from, scales, row, column, to);
  }
}

}  // namespace foothill::cpu::FOOTHILL_ISA::factors
