// Along a row, each vector is scanned by adding shifted copies of itself, and then gets the total
// of those before it. Columns are scanned side by side. Doubles so large that a partial sum might
// overflow are scaled down and have a running sum of their own.

#include "cpu/steps/scan/kernels.h"
#include "cpu/simd/wide.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

template <class T>
struct Scanner {
  using W = Wide<T>;
  using V = Pack<W, 2>;
  using Vector = hn::Vec<Tag<W>>;

  template <size_t kShift = 1>
  static HWY_INLINE Vector Prefixes(Vector v) {
    if constexpr (kShift < kLanes<W>) {
      return Prefixes<2 * kShift>(hn::Add(v, hn::SlideUpLanes(Tag<W>(), v, kShift)));
    } else {
      return v;
    }
  }

  static HWY_INLINE Vector Last(Vector v) { return hn::BroadcastLane<kLanes<W> - 1>(v); }

  // The running sums of the next elements of a row.
  static HWY_INLINE V Advance(Total<W, 1, kCompensated<T>>& total, V x) {
    x.raw[0] = Prefixes(x.raw[0]);
    x.raw[1] = hn::Add(Prefixes(x.raw[1]), Last(x.raw[0]));
    const V sums = x + V::Repeat(total.value.raw[0]);
    total.template Take<Adding>(Pack<W, 1>::Repeat(Last(x.raw[1])));
    return sums;
  }

  // The same for one row of columns.
  static HWY_INLINE V Advance(Total<W, 2, kCompensated<T>>& total, V x) {
    total.template Take<Adding>(x);
    return total.value;
  }

  template <int kCount>
  static HWY_INLINE V Sums(Total<W, kCount, kCompensated<T>>& total, V x, const ReduceBlock& block,
                           int64_t slice) {
    if constexpr (kCompensated<T>) {
      auto huge = Total<W, kCount, true>::Load(*block.huge, slice);
      const auto is_huge = Abs(x) > V(0x1p950);
      if (!All(!is_huge) || !All(huge.value == 0.0)) [[unlikely]] {
        const V scaled = Advance(huge, Where(is_huge, x * kOverflowScale, V(0)));
        huge.Store(*block.huge, slice);
        return scaled * (1 / kOverflowScale) + Advance(total, Where(is_huge, V(0), x));
      }
    }
    return Advance(total, x);
  }

  static void ScanRows(const ReduceBlock& block, Accumulators& totals) {
    for (int64_t row = 0; row < block.rows; ++row) {
      const T* from = RowOf<T>(block.input, row);
      T* to = RowOf<T>(block.output, row);
      auto total = Total<W, 1, kCompensated<T>>::Load(totals, row);
      ForEachStep<V::kSize>(block.columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
        Prefetch<V::kSize * sizeof(T)>(from + i);
        Prefetch<V::kSize * sizeof(T)>(to + i);
        StoreNarrow(Sums(total, LoadWide<2>(from + i, n, T{0}), block, row), to + i, n);
      });
      total.Store(totals, row);
    }
  }

  static void ScanColumns(const ReduceBlock& block, Accumulators& totals) {
    for (int64_t row = 0; row < block.rows; ++row) {
      const T* from = RowOf<T>(block.input, row);
      T* to = RowOf<T>(block.output, row);
      const int64_t from_ahead = AheadOf(block.input);
      const int64_t to_ahead = AheadOf(block.output);
      ForEachStep<V::kSize>(block.columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
        Prefetch<V::kSize * sizeof(T), Cache::kSecondLevel>(from + i, from_ahead);
        Prefetch<V::kSize * sizeof(T), Cache::kSecondLevel>(to + i, to_ahead);
        auto total = Total<W, 2, kCompensated<T>>::Load(totals, i);
        const V sums = Sums(total, LoadWide<2>(from + i, n, T{0}), block, i);
        total.Store(totals, i);
        StoreNarrow(sums, to + i, n);
      });
    }
  }

  static constexpr AccumulatorKernels kKernels = {ClearAccumulators<Adding, W, kCompensated<T>>,
                                                  ScanRows, ScanColumns, nullptr};
};

const AccumulatorKernels& FindScan(DType compute_type) {
  if (compute_type == DType::kInt64) return Scanner<int64_t>::kKernels;
  return compute_type == DType::kDouble ? Scanner<double>::kKernels : Scanner<float>::kKernels;
}

}  // namespace

extern constinit const ScanKernels kScan = {FindScan};

}  // namespace foothill::cpu::FOOTHILL_ISA
