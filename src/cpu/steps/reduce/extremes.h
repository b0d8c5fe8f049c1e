#pragma once

#include <algorithm>
#include <limits>
#include <type_traits>

#include "cpu/simd/wide.h"

// Minima, maxima and the position of the maximum. Since nothing is rounded, elements are compared
// in their own type, and some may be read twice.
namespace foothill::cpu::FOOTHILL_ISA {

// The extreme so far in each lane. NaN is tracked apart, which keeps the chain of dependent
// instructions to one for each step.
template <class T, class Way, int kCount>
struct Peak {
  using V = Pack<T, kCount>;

  V value;
  typename V::Mask has_nan;

  static HWY_INLINE Peak Of(V x) { return {x, !(x == x)}; }  // NOLINT(misc-redundant-expression)

  HWY_INLINE void Take(V x) {
    value = std::is_same_v<Way, Maximizing> ? Max(value, x) : Min(value, x);
    if constexpr (std::is_floating_point_v<T>) {
      FOOTHILL_FOR(kCount, has_nan.raw[i] = hn::Or(has_nan.raw[i], hn::IsNaN(x.raw[i])));
    }
  }
  HWY_INLINE V Result() const {
    return Where(has_nan, V(std::numeric_limits<T>::quiet_NaN()), value);
  }
};

// The extreme of the elements or, if kOfSizes, of their magnitudes.
template <class T, class Way, bool kOfSizes = false>
struct Extreme {
  using W = Wide<T>;

  template <int kCount>
  static HWY_INLINE Pack<T, kCount> Load(const T* from, int64_t count = kCount * kLanes<T>) {
    const auto x = LoadPack<kCount>(from, count, hn::Set(Tag<T>(), *from));
    if constexpr (kOfSizes) return Abs(x);
    return x;
  }

  static HWY_INLINE T OfRow(const T* row, int64_t count) {
    constexpr int64_t kStep = 4 * kLanes<T>;
    auto peak = Peak<T, Way, 1>::Of(Load<1>(row, std::min(count, kLanes<T>)));
    if (count >= kStep) {
      auto peaks = Peak<T, Way, 4>::Of(Load<4>(row + count - kStep));
      for (int64_t i = 0; i + kStep < count; i += kStep) {
        Prefetch<kStep * sizeof(T)>(row + i);
        peaks.Take(Load<4>(row + i));
      }
      const auto results = peaks.Result();
      FOOTHILL_FOR(4, peak.Take(Pack<T, 1>::Repeat(results.raw[i])));
    } else {
      for (int64_t i = count - kLanes<T>; i > 0; i -= kLanes<T>) peak.Take(Load<1>(row + i));
    }
    return hn::GetLane(Way::Across(peak.Result()).raw[0]);
  }

  static void FoldRows(const ReduceBlock& block, Accumulators& totals) {
    for (int64_t row = 0; row < block.rows; ++row) {
      auto total = Total<W, 1, false>::Load(totals, row);
      total.template Take<Way>(W{OfRow(RowOf<T>(block.input, row), block.columns)});
      total.Store(totals, row);
    }
  }

  static void FoldColumns(const ReduceBlock& block, Accumulators& totals) {
    constexpr int64_t kStep = 2 * kLanes<T>;
    const Rows input = block.input;
    const int64_t ahead = AheadOf(input);
    ForEachStrip<kStep>(block,
                        [&](int64_t row, int64_t end, int64_t column, int64_t n) FOOTHILL_INLINE {
                          const auto load = [&](int64_t at) FOOTHILL_INLINE {
                            const T* from = RowOf<T>(input, at) + column;
                            Prefetch<kStep * sizeof(T), Cache::kSecondLevel>(from, ahead);
                            return Load<2>(from, n);
                          };
                          auto peak = Peak<T, Way, 2>::Of(load(row));
                          for (++row; row < end; ++row) peak.Take(load(row));
                          auto total = Total<W, kStep / kLanes<W>, false>::Load(totals, column);
                          if constexpr (std::is_same_v<T, W>) {
                            total.template Take<Way>(peak.Result());
                          } else {
                            total.template Take<Way>(Widened(peak.Result()));
                          }
                          total.Store(totals, column);
                        });
  }

  static constexpr AccumulatorKernels kKernels = {ClearAccumulators<Way, W, false>, FoldRows,
                                                  FoldColumns, MergeAccumulators<Way, W, false>};
};

// A total is the greatest element so far and its position.
template <class T>
struct ArgMax {
  using W = Wide<T>;
  using Several = Total<W, 2, true>;
  using V = typename Several::V;

  static HWY_INLINE void Challenge(Several& best, const Several& later) {
    const auto beats = Maximizing::Beats(later.value, best.value);
    best = {Where(beats, later.value, best.value), Where(beats, later.extra, best.extra)};
  }

  // The row holds the peak, and no NaN unless that is one.
  static HWY_INLINE int64_t PositionOf(T peak, const T* row, int64_t count) {
    const Tag<T> d;
    for (int64_t i = 0;; i += kLanes<T>) {
      const auto x = LoadPack<1>(row + i, std::min(count - i, kLanes<T>), hn::Zero(d));
      const auto found = hn::FindFirstTrue(d, ((x == peak) | !(x == x)).raw[0]);
      if (found >= 0) return i + found;
    }
  }

  static void SeekRows(const ReduceBlock& block, Accumulators& totals) {
    for (int64_t row = 0; row < block.rows; ++row) {
      const T* from = RowOf<T>(block.input, row);
      const Pack<W, 1> peak = W{Extreme<T, Maximizing>::OfRow(from, block.columns)};
      if (!All(Maximizing::Beats(peak, Total<W, 1, false>::Load(totals, row).value))) continue;
      const int64_t at = PositionOf(static_cast<T>(hn::GetLane(peak.raw[0])), from, block.columns);
      Total<W, 1, true>{peak, static_cast<W>(block.position + at)}.Store(totals, row);
    }
  }

  static void SeekColumns(const ReduceBlock& block, Accumulators& totals) {
    const int64_t ahead = AheadOf(block.input);
    ForEachStrip<V::kSize>(
        block, [&](int64_t row, int64_t end, int64_t column, int64_t n) FOOTHILL_INLINE {
          Several best = Several::Load(totals, column);
          for (V at = static_cast<W>(block.position + row); row < end; ++row, at = at + V(1)) {
            const T* from = RowOf<T>(block.input, row) + column;
            Prefetch<V::kSize * sizeof(T), Cache::kSecondLevel>(from, ahead);
            Challenge(best, {LoadWide<2>(from, n, T{0}), at});
          }
          best.Store(totals, column);
        });
  }

  static void Merge(Accumulators& totals, const Accumulators& later, int64_t slices) {
    for (int64_t slice = 0; slice < slices; slice += V::kSize) {
      Several best = Several::Load(totals, slice);
      Challenge(best, Several::Load(later, slice));
      best.Store(totals, slice);
    }
  }

  static constexpr AccumulatorKernels kKernels = {ClearAccumulators<Maximizing, W, true>, SeekRows,
                                                  SeekColumns, Merge};
};

}  // namespace foothill::cpu::FOOTHILL_ISA
