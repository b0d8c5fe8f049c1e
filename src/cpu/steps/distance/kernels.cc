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

template <class V>
HWY_INLINE V PowerOfMagnitude(V x, typename V::Element power) {
  return math::Exp(math::Logarithm(x) * power);
}

template <class T, Metric kMetric>
struct Distances {
  static constexpr int kRows = kMetric == Metric::kPowers ? 1 : 4;
  using V = Pack<T, 2>;
  static_assert(DistanceBlock::kPadding % V::kSize == 0);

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
      return total + PowerOfMagnitude(Abs(difference), power);
    } else {
      return Join(total, Abs(difference));
    }
  }

  static HWY_INLINE void Store(V total, T* to, const DistanceBlock& block) {
    if (!block.starts) total = Join(total, V::Load(to));
    if constexpr (kMetric == Metric::kSquares) {
      if (block.finishes) total = Sqrt(total);
    } else if constexpr (kMetric == Metric::kPowers) {
      if (block.finishes) total = PowerOfMagnitude(total, static_cast<T>(1 / block.power));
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

// Here a vector holds neighbouring coordinates, whose totals stay in registers while the other
// points go by.
template <class T, Metric kMetric>
struct DistanceGradients {
  static constexpr int kCount = kMetric == Metric::kPowers ? 1 : 4;
  using V = Pack<T, kCount>;
  static_assert(DistanceBlock::kPadding % V::kSize == 0);

  static HWY_INLINE V Add(V total, V difference, T distance, T gradient, T power) {
    if constexpr (kMetric == Metric::kSquares) {
      return MulAdd(difference, V(gradient / distance), total);
    } else {
      V size = 1;
      if constexpr (kMetric == Metric::kGreatest)
        size = Where(Abs(difference) == V(distance), size, V(0));
      if constexpr (kMetric == Metric::kPowers)
        size = PowerOfMagnitude(Abs(difference) / distance, power - 1);
      return MulAdd(Where(difference == V(0), V(0), CopySign(size, difference)), V(gradient),
                    total);
    }
  }

  static void Run(const DistanceGradientBlock& given) {
    const DistanceGradientBlock block = given;
    const auto power = static_cast<T>(block.power);
    for (int64_t k = 0; k < block.depth; k += V::kSize) {
      for (int64_t row = 0; row < block.rows; ++row) {
        const V point = LoadPack<kCount>(RowOf<T>(block.points, row) + k,
                                         std::min(V::kSize, block.depth - k), hn::Zero(Tag<T>()));
        const T* const distances = RowOf<T>(block.distances, row);
        const T* const gradients = RowOf<T>(block.gradients, row);
        V total = 0;
        for (int64_t j = 0; j < block.columns; ++j) {
          if (distances[j] == 0) continue;
          total = Add(total, point - V::Load(RowOf<T>(block.others, j) + k), distances[j],
                      gradients[j], power);
        }
        T* const to = RowOf<T>(block.totals, row) + k;
        (block.starts ? total : total + V::Load(to)).Store(to);
      }
    }
  }
};

// For a power that is not 0.
template <template <class, Metric> class Loops, class T>
auto FindMetric(double power) {
  if (power == 1) return Loops<T, Metric::kSum>::Run;
  if (power == 2) return Loops<T, Metric::kSquares>::Run;
  return std::isinf(power) ? &Loops<T, Metric::kGreatest>::Run : &Loops<T, Metric::kPowers>::Run;
}

DistanceKernel FindDistances(double power, DType compute_type) {
  const bool in_double = compute_type == DType::kDouble;
  if (power == 0)
    return in_double ? Distances<double, Metric::kCount>::Run
                     : Distances<float, Metric::kCount>::Run;
  return in_double ? FindMetric<Distances, double>(power) : FindMetric<Distances, float>(power);
}

DistanceGradientKernel FindDistanceGradients(double power, DType compute_type) {
  return compute_type == DType::kDouble ? FindMetric<DistanceGradients, double>(power)
                                        : FindMetric<DistanceGradients, float>(power);
}

}  // namespace

extern constinit const DistanceKernels kDistance = {FindDistances, FindDistanceGradients};

}  // namespace foothill::cpu::FOOTHILL_ISA
