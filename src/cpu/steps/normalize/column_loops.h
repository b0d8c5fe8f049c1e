#pragma once

#include <cstdint>

#include "cpu/simd/wide.h"
#include "cpu/steps/normalize/kernels.h"

// The loops for runs that are columns. They go through strips of a few rows, for which what is
// known of the columns stays in registers.
namespace foothill::cpu::FOOTHILL_ISA {

struct NormalizeColumns {
  using V = Pack<float, 2>;
  using Sums = Pack<double, 4>;
  static_assert(ColumnRuns::kMost % V::kSize == 0);

  // The part of one operand in a strip.
  struct Strip {
    HWY_INLINE float* Row(int64_t row) const {
      float* const elements = RowOf<float>(rows, row) + column;
      Prefetch<V::kSize * sizeof(float)>(elements, AheadOf(rows));
      return elements;
    }
    HWY_INLINE V Load(int64_t row) const {
      return LoadPack<2>(Row(row), count, hn::Zero(Tag<float>()));
    }
    HWY_INLINE void Store(V values, int64_t row) const {
      StorePack(values, Row(row), count, false);
    }

    Rows rows;
    int64_t column;
    int64_t count;
  };

  static HWY_INLINE void Add(Sums terms, double* sums) { (Sums::Load(sums) + terms).Store(sums); }

  // Calls body(first row, end row, column, the strips of x, of dy and of the output).
  template <class Body>
  static HWY_INLINE void Sweep(const Block& given, const Body& body) {
    const Block block = given;
    ForEachStrip<V::kSize>({block.rows, block.columns, {}, {}},
                           [&](int64_t row, int64_t end, int64_t i, int64_t n) FOOTHILL_INLINE {
                             body(row, end, i, Strip{block.inputs[0], i, n},
                                  Strip{block.inputs[1], i, n}, Strip{block.output, i, n});
                           });
  }

  static void Measure(const Block& block, ColumnRuns& runs) {
    Sweep(block, [&](int64_t row, int64_t end, int64_t i, Strip x, Strip, Strip) FOOTHILL_INLINE {
      const Sums origin = Sums::Load(&runs.origin[i]);
      Sums sum = 0, squares = 0;
      for (; row < end; ++row) {
        const Sums term = LoadWide<4>(x.Row(row), x.count, 0.0F) - origin;
        sum = sum + term;
        squares = MulAdd(term, term, squares);
      }
      Add(sum, &runs.sum[i]);
      Add(squares, &runs.moment[i]);
    });
  }

  static void Emit(const Block& block, ColumnRuns& runs) {
    Sweep(block, [&](int64_t row, int64_t end, int64_t i, Strip x, Strip, Strip y) FOOTHILL_INLINE {
      const V mean = V::Load(&runs.mean[i]), rest = V::Load(&runs.rest[i]);
      const V scale = V::Load(&runs.scale[i]), shift = V::Load(&runs.shift[i]);
      for (; row < end; ++row) y.Store(MulAdd(x.Load(row) - mean - rest, scale, shift), row);
    });
  }

  static void MeasureGradient(const Block& block, ColumnRuns& runs) {
    Sweep(block,
          [&](int64_t row, int64_t end, int64_t i, Strip x, Strip dy, Strip) FOOTHILL_INLINE {
            const V mean = V::Load(&runs.mean[i]);
            V sum = 0, moment = 0;
            for (; row < end; ++row) {
              const V g = dy.Load(row);
              sum = sum + g;
              moment = MulAdd(g, x.Load(row) - mean, moment);
            }
            Add(Widened(sum), &runs.sum[i]);
            Add(Widened(moment), &runs.moment[i]);
          });
  }

  static void EmitGradient(const Block& block, ColumnRuns& runs) {
    Sweep(block,
          [&](int64_t row, int64_t end, int64_t i, Strip x, Strip dy, Strip dx) FOOTHILL_INLINE {
            const V mean = V::Load(&runs.mean[i]), rstd = V::Load(&runs.rstd[i]);
            const V slope = V::Load(&runs.slope[i]), shift = V::Load(&runs.shift[i]);
            const V scale = V::Load(&runs.scale[i]);
            for (; row < end; ++row) {
              const V z = (x.Load(row) - mean) * rstd;
              dx.Store(MulAdd(z, slope, dy.Load(row) - shift) * scale, row);
            }
          });
  }

  // In double, nothing overflows or underflows before the result does.
  static void Tiny(TinyRuns& runs, int64_t count) {
    using W = Pack<double, 2>;
    static_assert(TinyRuns::kMostAtOnce % W::kSize == 0);
    const int64_t length = runs.length;
    const double share = 1 / static_cast<double>(length);
    for (int64_t lane = 0; lane < count; lane += W::kSize) {
      const auto load = [&](const TinyRuns::Lanes<float>& lanes)
                            FOOTHILL_INLINE { return LoadWide<2>(&lanes[lane], W::kSize, 0.0F); };
      const W origin = load(runs.elements[0]);
      W sum = 0, squares = 0;
      for (int64_t i = 0; i < length; ++i) {
        const W term = load(runs.elements[i]) - origin;
        sum = sum + term;
        squares = squares + term * term;
      }
      const W offset = sum * share;
      const W variance = squares * share - offset * offset;
      const W rstd = W(1) / Sqrt(variance + runs.eps);
      (origin + offset).Store(&runs.mean[lane]);
      rstd.Store(&runs.rstd[lane]);
      variance.Store(&runs.variance[lane]);
      for (int64_t i = 0, factor = 0; i < length; ++factor) {
        const W weight = load(runs.weights[factor]), bias = load(runs.biases[factor]);
        for (const int64_t end = i + runs.repeats; i < end; ++i) {
          const W z = (load(runs.elements[i]) - origin - offset) * rstd;
          StoreNarrow(z * weight + bias, &runs.elements[i][lane], W::kSize);
        }
      }
    }
  }

  static constexpr ColumnKernels kKernels = {Measure, Emit, MeasureGradient, EmitGradient};
};

}  // namespace foothill::cpu::FOOTHILL_ISA
