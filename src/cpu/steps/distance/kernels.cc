// As in a product of matrices, the totals of a few rows and two vectors of columns stay in
// registers while the coordinates go by. Each term is that of a difference, so nothing cancels.

#include "cpu/steps/distance/kernels.h"

#include <algorithm>
#include <cmath>

#include "cpu/simd/wide.h"
#include "math/elementary.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

enum class Metric { kCount, kSum, kSquares, kPowers, kGreatest };

template <class T, Metric kMetric>
struct Distances {
  static constexpr int kRows = kMetric == Metric::kPowers ? 1 : 4;
  using V = Pack<T, 2>;
  static_assert(DistanceBlock::kPadding % V::kSize == 0);

  static HWY_INLINE V Power(V x, T power) { return math::Exp(math::Logarithm(x) * power); }

  // The bits of magnitudes are in the same order as they are, with NaN as the greatest.
  static HWY_INLINE V Join(V a, V b) {
    if constexpr (kMetric == Metric::kGreatest) {
      const Tag<hwy::MakeSigned<T>> d;
      FOOTHILL_FOR(2, a.raw[i] = hn::BitCast(
                          Tag<T>(), hn::Max(hn::BitCast(d, a.raw[i]), hn::BitCast(d, b.raw[i]))));
      return a;
    } else {
      return a + b;
    }
  }

  static HWY_INLINE V Add(V total, V difference, T power) {
    if constexpr (kMetric == Metric::kCount) {
      return total + Where(difference == V(0), V(0), V(1));
    } else if constexpr (kMetric == Metric::kSquares) {
      return MulAdd(difference, difference, total);
    } else if constexpr (kMetric == Metric::kPowers) {
      return total + Power(Abs(difference), power);
    } else {
      return Join(total, Abs(difference));
    }
  }

  static HWY_INLINE void Store(V total, T* to, const DistanceBlock& block) {
    if (!block.starts) total = Join(total, V::Load(to));
    if constexpr (kMetric == Metric::kSquares) {
      if (block.finishes) total = Sqrt(total);
    } else if constexpr (kMetric == Metric::kPowers) {
      if (block.finishes) total = Power(total, static_cast<T>(1 / block.power));
    }
    total.Store(to);
  }

  static void Run(const DistanceBlock& given) {
    const DistanceBlock block = given;
    const auto power = static_cast<T>(block.power);
    for (int64_t column = 0; column < block.columns; column += V::kSize) {
      for (int64_t row = 0; row < block.rows; row += kRows) {
        const T* points[kRows];
        V totals[kRows];
        FOOTHILL_FOR(kRows, points[i] = RowOf<T>(block.points, std::min(row + i, block.rows - 1)));
        FOOTHILL_FOR(kRows, totals[i] = 0);
        for (int64_t k = 0; k < block.depth; ++k) {
          const V others = V::Load(RowOf<T>(block.others, k) + column);
          FOOTHILL_FOR(kRows, totals[i] = Add(totals[i], others - points[i][k], power));
        }
        FOOTHILL_FOR(kRows, Store(totals[i], RowOf<T>(block.totals, row + i) + column, block));
      }
    }
  }
};

template <class T>
DistanceKernel FindMetric(double power) {
  if (power == 0) return Distances<T, Metric::kCount>::Run;
  if (power == 1) return Distances<T, Metric::kSum>::Run;
  if (power == 2) return Distances<T, Metric::kSquares>::Run;
  return std::isinf(power) ? Distances<T, Metric::kGreatest>::Run
                           : Distances<T, Metric::kPowers>::Run;
}

DistanceKernel FindDistances(double power, DType compute_type) {
  return compute_type == DType::kDouble ? FindMetric<double>(power) : FindMetric<float>(power);
}

}  // namespace

extern constinit const DistanceKernels kDistance = {FindDistances};

}  // namespace foothill::cpu::FOOTHILL_ISA
