#pragma once

#include <algorithm>

#include "cpu/simd/wide.h"
#include "cpu/steps/normalize/elements.h"
#include "cpu/steps/normalize/kernels.h"

// The loops of a NormalizeBackward step. They compute in the elements' own type, and carry the sums
// of a run from one short piece to the next in double.
namespace foothill::cpu::FOOTHILL_ISA {

template <class Stored>
struct NormalizeGradients {
  using Elements = RunElements<Stored>;
  using T = typename Elements::T;
  using V = Pack<T, 2>;
  static constexpr bool kWeighs = !Elements::S::kHalf;  // whether a block may have weights

  static HWY_INLINE V Load(const T* from, int64_t count) {
    return RunElements<T>::Load(from, count);
  }
  static HWY_INLINE double SumOf(V terms) {
    return hn::ReduceSum(Tag<T>(), hn::Add(terms.raw[0], terms.raw[1]));
  }

  static void Measure(const GradientBlock& given, RunGradient* runs) {
    constexpr int64_t kPiece = 2 * kRun * V::kSize;
    const GradientBlock block = given;
    const T* weight = reinterpret_cast<const T*>(block.weight);
    for (int64_t row = 0; row < block.rows; ++row) {
      const Stored* dy = RowOf<Stored>(block.dy, row);
      const Stored* x = RowOf<Stored>(block.x, row);
      RunGradient run = runs[row];
      const auto mean = static_cast<T>(run.mean);
      for (int64_t first = 0; first < block.columns; first += kPiece) {
        V sum = 0;
        V moment = 0;
        const auto add = [&](int64_t i, int64_t n) FOOTHILL_INLINE {
          Prefetch<V::kSize * sizeof(Stored)>(dy + first + i);
          Prefetch<V::kSize * sizeof(Stored)>(x + first + i);
          V g = Elements::Load(dy + first + i, n);
          if (kWeighs && weight != nullptr) g = g * Load(weight + first + i, n);
          sum = sum + g;
          moment = MulAdd(g, Elements::Load(x + first + i, n, mean) - mean, moment);
        };
        ForEachStep<V::kSize>(std::min(kPiece, block.columns - first), add);
        AddTo(run.sum, SumOf(sum));
        AddTo(run.moment, SumOf(moment));
      }
      runs[row] = run;
    }
  }

  static void Emit(const GradientBlock& given, const RunGradient* runs) {
    const GradientBlock block = given;
    const T* weight = reinterpret_cast<const T*>(block.weight);
    T* const weight_sums = reinterpret_cast<T*>(block.weight_sums);
    T* const bias_sums = reinterpret_cast<T*>(block.bias_sums);
    for (int64_t row = 0; row < block.rows; ++row) {
      const Stored* dy = RowOf<Stored>(block.dy, row);
      const Stored* x = RowOf<Stored>(block.x, row);
      Stored* dx = RowOf<Stored>(block.dx, row);
      const RunGradient& run = runs[row];
      const V mean = static_cast<T>(run.mean);
      const V rstd = static_cast<T>(run.rstd);
      const V shift = static_cast<T>(block.centres ? -run.sum.value * block.share : -0.0);
      const V gain = static_cast<T>(run.gain);
      const V slope = static_cast<T>(-run.moment.value * block.share * run.rstd);
      const V scale = static_cast<T>(run.rstd * run.weight);
      ForEachStep<V::kSize>(block.columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
        V g = Elements::Load(dy + i, n);
        const V z = (Elements::Load(x + i, n) - mean) * rstd;
        if (kWeighs && weight_sums != nullptr) {
          StorePack(MulAdd(g, z, Load(weight_sums + i, n)), weight_sums + i, n, false);
          StorePack(g + Load(bias_sums + i, n), bias_sums + i, n, false);
        }
        if (dx == nullptr) return;
        Prefetch<V::kSize * sizeof(Stored)>(dx + i);
        if (kWeighs && weight != nullptr) g = g * Load(weight + i, n);
        Elements::Store(MulAdd(z, slope, MulAdd(g, gain, shift)) * scale, dx + i, n);
      });
    }
  }

  static void SumRows(const Tile& tile, double* sums) {
    using Sums = Total<double, 2, kCompensated<T>>;
    ForEachStep<Sums::V::kSize>(tile.columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
      Sums total = {0.0};
      for (int64_t row = 0; row < tile.rows; ++row) {
        total.template Take<Adding>(
            LoadWide<2>(RowOf<T>({tile.data, tile.row_stride}, row) + i, n, T{0}));
      }
      StorePack(total.value, sums + i, n, false);
    });
  }

  static constexpr GradientKernels kKernels = {Measure, Emit, SumRows};
};

}  // namespace foothill::cpu::FOOTHILL_ISA
