#pragma once

#include <algorithm>
#include <cstring>

#include "cpu/simd/transpose.h"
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

// The square from (row, column) on. At the tile's edge, the last column stands in for those beyond.
// load(address, count, row, column) gives part of a column.
template <class F, bool kWhole, class Load>
HWY_INLINE void PackSquare(const Tile& from, int64_t row, int64_t column, Rows to,
                           const Load& load) {
  using T = typename F::T;
  const int64_t rows = kWhole ? F::kStep : std::min(F::kStep, from.rows - row);
  const int64_t columns = kWhole ? F::kStep : std::min(F::kStep, from.columns - column);
  typename F::V lines[F::kStep];
  const std::byte* source = from.data + column * from.column_stride + F::Bytes(row);
  FOOTHILL_UNROLL for (int i = 0; i < F::kStep; ++i) {
    Prefetch<1, Cache::kSecondLevel>(source, F::kStep * from.column_stride);
    lines[i] = load(source, rows, row, column + std::min<int64_t>(i, columns - 1));
    if (i + 1 < columns) source += from.column_stride;
  }
  TransposeLines(Tag<T>(), lines);
  std::byte* target = to.data + row * to.pitch + column * sizeof(T);
  FOOTHILL_UNROLL for (int i = 0; i < F::kStep; ++i) {
    if (i < rows) Put<T>(lines[i], target + i * to.pitch, columns);
  }
}

template <class F, class Load>
HWY_INLINE void PackSquares(const Tile& from, Rows to, const Load& load) {
  for (int64_t column = 0; column < from.columns; column += F::kStep) {
    int64_t row = 0;
    if (column + F::kStep <= from.columns) {
      for (; row + F::kStep <= from.rows; row += F::kStep) {
        PackSquare<F, true>(from, row, column, to, load);
      }
    }
    for (; row < from.rows; row += F::kStep) PackSquare<F, false>(from, row, column, to, load);
  }
}

template <class Stored>
void PackColumns(const Tile& tile, const matmul::Scales& its_scales, Rows to) {
  using F = Format<Stored>;
  const matmul::Scales scales = its_scales;
  const auto load = [&](const std::byte* source, int64_t count, int64_t row,
                        int64_t column) FOOTHILL_INLINE {
    auto line = F::Load(source, count);
    if constexpr (F::kScaled) {
      const float scale =
          scales.data[column * scales.pitch + ((scales.first + row) >> scales.shift)];
      line = hn::Mul(line, hn::Set(Tag<float>(), scale));
    }
    return line;
  };
  PackSquares<F>(Tile(tile), to, load);
}

inline void PackPairs(const Tile& tile, int64_t to_partner, Rows to) {
  using F = Format<BFloat16>;
  constexpr int64_t kSize = sizeof(BFloat16);
  const Tile from = tile;
  const auto load = [&](const std::byte* source, int64_t count, auto...) FOOTHILL_INLINE {
    const auto low = hn::BitCast(Tag<uint32_t>(), F::Load(source, count));
    return hn::Or(hn::BitCast(Tag<float>(), hn::ShiftRight<16>(low)),
                  F::Load(source + to_partner, count));
  };
  if (from.column_stride != kSize && from.row_stride == kSize) {
    return PackSquares<F>(from, to, load);
  }
  for (int64_t row = 0; row < from.rows; ++row) {
    const std::byte* source = from.data + row * from.row_stride;
    std::byte* target = to.data + row * to.pitch;
    if (from.column_stride == kSize) {
      ForEachStep<F::kStep>(from.columns, [&](int64_t i, int64_t count) FOOTHILL_INLINE {
        Put<float>(load(source + i * kSize, count), target + i * sizeof(float), count);
      });
    } else {
      for (int64_t i = 0; i < from.columns; ++i, target += 2 * kSize) {
        std::memcpy(target, source + i * from.column_stride, kSize);
        std::memcpy(target + kSize, source + i * from.column_stride + to_partner, kSize);
      }
    }
  }
}

}  // namespace foothill::cpu::FOOTHILL_ISA::factors
