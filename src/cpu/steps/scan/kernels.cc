// Along a row, each vector is scanned by joining shifted copies of itself, and then gets the total
// of those before it. Columns are scanned side by side. Doubles so large that a partial sum might
// overflow are scaled down and have a running sum of their own. Factors so large or small that a
// partial product might leave the range are multiplied in turn.

#include "cpu/steps/scan/kernels.h"
#include "cpu/simd/wide.h"
#include "cpu/steps/scan/complex_products.h"
#include "cpu/steps/scan/extremes.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

template <class T, class Way>
struct Scanner {
  using W = Wide<T>;
  using V = Pack<W, 2>;
  using One = Pack<W, 1>;
  static constexpr bool kAdds = std::is_same_v<Way, Adding>;
  static constexpr bool kKahan = kAdds && kCompensated<T>;
  static constexpr T kNeutral = Way::template kNeutral<T>;

  template <size_t kShift = 1>
  static HWY_INLINE One Prefixes(One v) {
    if constexpr (kShift < kLanes<W>) {
      const Tag<W> d;
      auto shifted = hn::SlideUpLanes(d, v.raw[0], kShift);
      if constexpr (!kAdds) shifted = hn::IfThenElse(hn::FirstN(d, kShift), hn::Set(d, 1), shifted);
      return Prefixes<2 * kShift>(Way::Join(v, One::Repeat(shifted)));
    } else {
      return v;
    }
  }

  static HWY_INLINE One Last(One v) {
    return One::Repeat(hn::BroadcastLane<kLanes<W> - 1>(v.raw[0]));
  }

  // The running totals of the next elements of a row.
  static HWY_INLINE V Advance(Total<W, 1, kKahan>& total, V x) {
    if constexpr (!kAdds && std::is_floating_point_v<T>) {
      static_assert(V::kSize <= 16);
      const V size = Abs(x);
      if (!All((size < V(0x1p60)) & ((size > V(0x1p-60)) | (size == V(0))))) [[unlikely]] {
        W product = hn::GetLane(total.value.raw[0]);
        const V products = EachLane([&](W factor) { return product *= factor; }, x);
        total.value = product;
        return products;
      }
    }
    const One low = Prefixes(One::Repeat(x.raw[0]));
    const One high = Way::Join(Prefixes(One::Repeat(x.raw[1])), Last(low));
    x.raw[0] = Way::Join(low, total.value).raw[0];
    x.raw[1] = Way::Join(high, total.value).raw[0];
    total.template Take<Way>(Last(high));
    return x;
  }

  // The same for one row of columns.
  static HWY_INLINE V Advance(Total<W, 2, kKahan>& total, V x) {
    total.template Take<Way>(x);
    return total.value;
  }

  template <int kCount>
  static HWY_INLINE V Totals(Total<W, kCount, kKahan>& total, V x, const ScanBlock& block,
                             int64_t slice) {
    if constexpr (kKahan) {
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

  static void ScanRows(const ScanBlock& block, Accumulators& totals) {
    for (int64_t row = 0; row < block.rows; ++row) {
      const T* from = RowOf<T>(block.input, row);
      T* to = RowOf<T>(block.output, row);
      auto total = Total<W, 1, kKahan>::Load(totals, row);
      ForEachStep<V::kSize>(block.columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
        Prefetch<V::kSize * sizeof(T)>(from + i);
        Prefetch<V::kSize * sizeof(T)>(to + i);
        StoreNarrow(Totals(total, LoadWide<2>(from + i, n, kNeutral), block, row), to + i, n);
      });
      total.Store(totals, row);
    }
  }

  static void ScanColumns(const ScanBlock& block, Accumulators& totals) {
    for (int64_t row = 0; row < block.rows; ++row) {
      const T* from = RowOf<T>(block.input, row);
      T* to = RowOf<T>(block.output, row);
      const int64_t from_ahead = AheadOf(block.input);
      const int64_t to_ahead = AheadOf(block.output);
      ForEachStep<V::kSize>(block.columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
        Prefetch<V::kSize * sizeof(T), Cache::kSecondLevel>(from + i, from_ahead);
        Prefetch<V::kSize * sizeof(T), Cache::kSecondLevel>(to + i, to_ahead);
        auto total = Total<W, 2, kKahan>::Load(totals, i);
        const V results = Totals(total, LoadWide<2>(from + i, n, kNeutral), block, i);
        total.Store(totals, i);
        StoreNarrow(results, to + i, n);
      });
    }
  }

  static constexpr ScanLoops kLoops = {ClearAccumulators<Way, W, kKahan>, ScanRows, ScanColumns};
};

template <class T>
const ScanLoops& FindScanOf(ReduceOp op) {
  if (op == ReduceOp::kMin) return RunningExtreme<T, Minimizing>::kLoops;
  if (op == ReduceOp::kMax) return RunningExtreme<T, Maximizing>::kLoops;
  return op == ReduceOp::kSum ? Scanner<T, Adding>::kLoops : Scanner<T, Multiplying>::kLoops;
}

const ScanLoops& FindScan(const Scan& scan) {
  const DType type = scan.compute_type;
  if (type == DType::kComplex64) return ComplexProducts<float>::kLoops;
  if (type == DType::kComplex128) return ComplexProducts<double>::kLoops;
  if (type == DType::kInt64) return FindScanOf<int64_t>(scan.op);
  return type == DType::kDouble ? FindScanOf<double>(scan.op) : FindScanOf<float>(scan.op);
}

}  // namespace

extern constinit const ScanKernels kScan = {FindScan};

}  // namespace foothill::cpu::FOOTHILL_ISA
