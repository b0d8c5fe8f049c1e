#pragma once

#include <algorithm>

#include "cpu/steps/matmul/formats.h"

// c = a b as dot products, for few rows. Columns of b are converted in registers. A single row is
// bound by memory, which is fastest for a few long streams: it takes a column from each part of b.
// Otherwise it takes four neighbouring columns at a time, and prefetches the next ones.
namespace foothill::cpu::FOOTHILL_ISA::factors {

inline constexpr int kDotColumns = 4;
inline constexpr int kDotRows = kManyRegisters ? 4 : 2;

template <class T>
using Pair = Pack<T, 2>;

// Two vectors of a column of b. Nibbles come apart into even and odd ones, which takes no shuffle.
template <class Stored, class F = Format<Stored>, class T = typename F::T>
HWY_INLINE Pair<T> LoadPair(const std::byte* from, int64_t count) {
  Pair<T> pair;
  if constexpr (F::kNibbles) {
    const Tag<int32_t> di;
    const auto bytes = hn::PromoteTo(
        di, hn::LoadU(hn::Rebind<int8_t, Tag<T>>(), reinterpret_cast<const int8_t*>(from)));
    const auto decode = [&](auto low) FOOTHILL_INLINE {
      return hn::ConvertTo(Tag<T>(), hn::ShiftRight<28>(hn::ShiftLeft<28>(low)));
    };
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    // The permutation looks at only the low four bits of each index.
    pair.raw[0] = hn::TableLookupLanes(decode(hn::Iota(di, 0)), hn::Indices512<T>{bytes.raw});
#else
    pair.raw[0] = decode(bytes);
#endif
    pair.raw[1] = hn::ConvertTo(Tag<T>(), hn::ShiftRight<4>(bytes));
  } else {
    const int64_t first = std::min(count, F::kStep);
    pair.raw[0] = F::Load(from, first);
    pair.raw[1] = F::Load(from + F::Bytes(first), count - first);
  }
  return pair;
}

template <class D>
HWY_INLINE hn::Vec<hn::Full128<float>> AddBlocks(D /*d*/, hn::Vec<D> vector) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return vector;
  } else {
    const hn::Half<D> half;
    return AddBlocks(half, hn::Add(hn::LowerHalf(half, vector), hn::UpperHalf(half, vector)));
  }
}

// Stores or adds the sums of the lanes of the first `count` vectors, `spacing` elements apart.
template <class T, int kCount>
HWY_INLINE void PutTotals(const hn::Vec<Tag<T>> (&sums)[kCount], T* to, int64_t spacing,
                          int64_t count, bool adds) {
  const Tag<T> d;
  T totals[kDotColumns];
  if constexpr (std::is_same_v<T, float>) {
    const auto fold = [&](auto a, auto b) FOOTHILL_INLINE {
      return hn::Add(hn::InterleaveLower(d, a, b), hn::InterleaveUpper(d, a, b));
    };
    const hn::Full128<float> four;
    if constexpr (kCount == 2) {
      const auto both = fold(sums[0], sums[1]);
      hn::StoreU(AddBlocks(d, fold(both, both)), four, totals);
      totals[1] = totals[2];
    } else {
      const auto all = AddBlocks(d, fold(fold(sums[0], sums[2]), fold(sums[1], sums[3])));
      if (count == kCount && spacing == 1) {
        const auto whole = adds ? hn::Add(all, hn::LoadU(four, to)) : all;
        return hn::StoreU(CanonicalizeNaN(four, whole), four, to);
      }
      hn::StoreU(all, four, totals);
    }
  } else {
    FOOTHILL_FOR(kCount, totals[i] = hn::ReduceSum(d, sums[i]));
  }
  const auto put = [&](T total, T* its) FOOTHILL_INLINE {
    const hn::CappedTag<T, 1> one;
    hn::StoreU(CanonicalizeNaN(one, hn::Set(one, adds ? total + *its : total)), one, its);
  };
  FOOTHILL_FOR(kCount, if (i < count) put(totals[i], to + i * spacing));
}

// At the edges, the last row and the last column stand in for those beyond.
template <class Stored, int kRows, int kStreamCount = 0>
HWY_NOINLINE void DotTiles(const matmul::Multiplication& work, int64_t first_row,
                           int64_t first_column, int64_t end_column) {
  using F = Format<Stored>;
  using T = typename F::T;
  constexpr int64_t kStep = Pair<T>::kSize;
  constexpr bool kStreams = kStreamCount > 0;
  constexpr int kColumns = kStreams ? kStreamCount : kDotColumns;
  const Tag<T> d;
  const int64_t depth = work.a.columns;
  const int64_t rows = std::min<int64_t>(kRows, work.a.rows - first_row);
  const matmul::Scales scales = work.scales;
  const int64_t pitch = work.b.column_stride;
  const bool is_long = F::Bytes(depth) >= 1024;
  const int64_t ahead = kStreams ? kTuning.prefetch_distance : (is_long ? 1 : 4) * kColumns * pitch;
  const std::byte* a[kRows];
  FOOTHILL_FOR(
      kRows, a[i] = work.a.data + (first_row + std::min<int64_t>(i, rows - 1)) * work.a.row_stride);

  const int64_t spacing = kStreams ? (end_column - first_column + kColumns - 1) / kColumns : 1;
  const int64_t stop = kStreams ? first_column + spacing : end_column;
  for (int64_t column = first_column; column < stop; column += kStreams ? 1 : kColumns) {
    int64_t columns = 1;
    while (columns < kColumns && column + columns * spacing < end_column) ++columns;
    const std::byte* b[kColumns];
    const float* scale[kColumns];
    typename F::V sums[kRows][kColumns];
    FOOTHILL_UNROLL for (int j = 0; j < kColumns; ++j) {
      const int64_t line = column + std::min<int64_t>(j, columns - 1) * spacing;
      b[j] = work.b.data + line * pitch;
      scale[j] = scales.data + line * scales.pitch;
      FOOTHILL_FOR(kRows, sums[i][j] = hn::Zero(d));
    }
    const auto step = [&](int64_t k, int64_t count) FOOTHILL_INLINE {
      Pair<T> x[kRows];
      FOOTHILL_UNROLL for (int row = 0; row < kRows; ++row) {
        x[row] = LoadPair<T>(a[row] + k * sizeof(T), count);
        if constexpr (F::kNibbles) {
          const auto even = hn::ConcatEven(d, x[row].raw[1], x[row].raw[0]);
          x[row].raw[1] = hn::ConcatOdd(d, x[row].raw[1], x[row].raw[0]);
          x[row].raw[0] = even;
        }
      }
      FOOTHILL_UNROLL for (int j = 0; j < kColumns; ++j) {
        Prefetch<F::Bytes(kStep), kStreams ? Cache::kFirstLevel : Cache::kSecondLevel>(
            b[j] + F::Bytes(k), ahead);
        Pair<T> w = LoadPair<Stored>(b[j] + F::Bytes(k), count);
        if constexpr (F::kScaled) {
          const Pair<T> factor = scale[j][(scales.first + k) >> scales.shift];
          if constexpr (kRows == 1) {
            const auto both = hn::MulAdd(w.raw[1], x[0].raw[1], hn::Mul(w.raw[0], x[0].raw[0]));
            sums[0][j] = hn::MulAdd(both, factor.raw[0], sums[0][j]);
            continue;
          }
          w = w * factor;
        }
        FOOTHILL_FOR(kRows, sums[i][j] = hn::MulAdd(w.raw[1], x[i].raw[1],
                                                    hn::MulAdd(w.raw[0], x[i].raw[0], sums[i][j])));
      }
    };
    if constexpr (F::kScaled) {
      static_assert(matmul::kQuantum % kStep == 0);
      for (int64_t k = 0; k < depth; k += kStep) step(k, kStep);
    } else {
      ForEachStep<kStep>(depth, step);
    }
    FOOTHILL_UNROLL for (int row = 0; row < kRows; ++row) {
      if (row >= rows) continue;
      T* to = reinterpret_cast<T*>(work.c.data + (first_row + row) * work.c.pitch) + column;
      PutTotals<T>(sums[row], to, spacing, columns, work.adds);
    }
  }
}

template <class Stored>
void Dots(const matmul::Multiplication& work) {
  using F = Format<Stored>;
  if constexpr (!F::kScaled) {
    // Two streams pay only while the row of a stays in the first cache beside them.
    if (work.a.rows == 1 && (work.a.columns <= 3072 || kTuning.read_streams > 2) &&
        work.b.column_stride == F::Bytes(work.a.columns)) {
      return (kTuning.read_streams == 2 ? DotTiles<Stored, 1, 2>
                                        : DotTiles<Stored, 1, 4>)(work, 0, 0, work.b.columns);
    }
  }
  // Further rows take the columns while those are still in the first cache.
  const int64_t band = work.a.rows <= kDotRows ? work.b.columns : 2 * kDotColumns;
  for (int64_t column = 0; column < work.b.columns; column += band) {
    const int64_t end = std::min(column + band, work.b.columns);
    for (int64_t row = 0; row < work.a.rows; row += kDotRows) {
      const int64_t left = work.a.rows - row;
      if (left == 1) {
        DotTiles<Stored, 1>(work, row, column, end);
      } else {
        DotTiles<Stored, kDotRows>(work, row, column, end);
      }
    }
  }
}

}  // namespace foothill::cpu::FOOTHILL_ISA::factors
