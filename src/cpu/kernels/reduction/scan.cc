// Along a row, each vector is scanned by adding shifted copies of itself, and then gets the total
// of those before it. Columns are scanned side by side.

#include "cpu/kernels/reduction/lookup.h"
#include "cpu/kernels/reduction/wide.h"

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

  static void ScanRows(const Stretch& stretch, Totals& totals) {
    for (int64_t row = 0; row < stretch.rows; ++row) {
      const T* from = RowOf<T>(stretch.input, row);
      T* to = RowOf<T>(stretch.output, row);
      auto total = Total<W, 1, kCompensated<T>>::Load(totals, row);
      ForEachStep<V::kSize>(stretch.columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
        Prefetch<V::kSize * sizeof(T)>(from + i);
        Prefetch<V::kSize * sizeof(T)>(to + i);
        V sums = LoadWide<2>(from + i, n, T{0});
        sums.raw[0] = Prefixes(sums.raw[0]);
        sums.raw[1] = hn::Add(Prefixes(sums.raw[1]), Last(sums.raw[0]));
        StoreNarrow(sums + V::Repeat(total.value.raw[0]), to + i, n);
        total.template Take<Adding>(Pack<W, 1>::Repeat(Last(sums.raw[1])));
      });
      total.Store(totals, row);
    }
  }

  static void ScanColumns(const Stretch& stretch, Totals& totals) {
    for (int64_t row = 0; row < stretch.rows; ++row) {
      const T* from = RowOf<T>(stretch.input, row);
      T* to = RowOf<T>(stretch.output, row);
      const int64_t from_ahead = AheadOf(stretch.input);
      const int64_t to_ahead = AheadOf(stretch.output);
      ForEachStep<V::kSize>(stretch.columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
        Prefetch<V::kSize * sizeof(T), Cache::kSecondLevel>(from + i, from_ahead);
        Prefetch<V::kSize * sizeof(T), Cache::kSecondLevel>(to + i, to_ahead);
        auto total = Total<W, 2, kCompensated<T>>::Load(totals, i);
        total.template Take<Adding>(LoadWide<2>(from + i, n, T{0}));
        total.Store(totals, i);
        StoreNarrow(total.value, to + i, n);
      });
    }
  }

  static constexpr FoldKernels kKernels = {ClearTotals<Adding, W, kCompensated<T>>, ScanRows,
                                           ScanColumns, nullptr};
};

}  // namespace

const FoldKernels& FindScan(DType computed) {
  if (computed == DType::kInt64) return Scanner<int64_t>::kKernels;
  return computed == DType::kDouble ? Scanner<double>::kKernels : Scanner<float>::kKernels;
}

}  // namespace foothill::cpu::FOOTHILL_ISA
