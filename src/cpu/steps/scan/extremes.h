#pragma once

#include <bit>
#include <type_traits>

#include "cpu/simd/wide.h"
#include "cpu/steps/scan/kernels.h"

// Running minima and maxima. Most vectors of a row hold no new extreme, and cost one comparison.
// A total's extra holds the bits of its position, which are only ever moved.
namespace foothill::cpu::FOOTHILL_ISA {

template <class T, class Way>
struct RunningExtreme {
  using W = Wide<T>;

  // For packs and for single numbers.
  template <class V>
  static HWY_INLINE auto Replaces(V x, V best) {
    const auto is_nan = !(x == x);  // NOLINT(misc-redundant-expression)
    return is_nan | (std::is_same_v<Way, Maximizing> ? best <= x : x <= best);
  }

  static void ScanRows(const ScanBlock& block, Accumulators& totals) {
    using V = Pack<T, 1>;
    using Positions = Pack<int64_t, V::kSize / kLanes<int64_t>>;
    const int64_t first = block.position;
    for (int64_t row = 0; row < block.rows; ++row) {
      const T* const from = RowOf<T>(block.input, row);
      T* const to = RowOf<T>(block.output, row);
      auto* const positions = RowOf<int64_t>(block.positions, row);
      const auto total = Total<W, 1, true>::Load(totals, row);
      auto best = static_cast<T>(hn::GetLane(total.value.raw[0]));
      auto at = std::bit_cast<int64_t>(hn::GetLane(total.extra.raw[0]));
      ForEachStep<V::kSize>(block.columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
        Prefetch<1>(from + i);
        if (n == V::kSize && All(!Replaces(V::Load(from + i), V(best)))) {
          V(best).Store(to + i);
          Positions(at).Store(positions + i);
          return;
        }
        for (int64_t j = i; j < i + n; ++j) {
          const bool replaces = Replaces(from[j], best) != 0;
          to[j] = best = replaces ? from[j] : best;
          positions[j] = at = replaces ? first + j : at;
        }
      });
      Total<W, 1, true>{W{best}, std::bit_cast<W>(at)}.Store(totals, row);
    }
  }

  static void ScanColumns(const ScanBlock& block, Accumulators& totals) {
    using V = Pack<W, 2>;
    for (int64_t row = 0; row < block.rows; ++row) {
      const T* const from = RowOf<T>(block.input, row);
      T* const to = RowOf<T>(block.output, row);
      auto* const positions = RowOf<int64_t>(block.positions, row);
      const V at = std::bit_cast<W>(block.position + row);
      ForEachStep<V::kSize>(block.columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
        auto best = Total<W, 2, true>::Load(totals, i);
        const V x = LoadWide<2>(from + i, n, T{0});
        const auto replaces = Replaces(x, best.value);
        best = {Where(replaces, x, best.value), Where(replaces, at, best.extra)};
        best.Store(totals, i);
        StoreNarrow(best.value, to + i, n);
        Pack<int64_t, 2> bits;
        bits.raw[0] = hn::BitCast(Tag<int64_t>(), best.extra.raw[0]);
        bits.raw[1] = hn::BitCast(Tag<int64_t>(), best.extra.raw[1]);
        StorePack(bits, positions + i, n, false);
      });
    }
  }

  static constexpr ScanLoops kLoops = {ClearAccumulators<Way, W, true>, ScanRows, ScanColumns};
};

}  // namespace foothill::cpu::FOOTHILL_ISA
