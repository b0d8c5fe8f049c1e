// The results are computed in the elements' own type. The mean is subtracted in two parts, the
// second being what the first lost in rounding. The driver sees to it that a run's statistics, and
// the weights of a run that is not centred, are moderate.

#include "cpu/steps/normalize/kernels.h"

#include <cmath>
#include <limits>

#include "cpu/simd/storage.h"
#include "cpu/simd/wide.h"
#include "cpu/steps/normalize/column_loops.h"
#include "cpu/steps/normalize/elements.h"
#include "cpu/steps/normalize/gradients.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

template <class Stored, bool kCentres>
struct Standardizer {
  using Elements = RunElements<Stored>;
  using T = typename Elements::T;
  static constexpr bool kHalf = Elements::S::kHalf;

  static HWY_INLINE Pack<double, 4> LoadDoubles(const Stored* from, int64_t count, T fill) {
    if constexpr (kHalf) {
      return Widened(Elements::Load(from, count, fill));
    } else {
      return LoadWide<4>(from, count, fill);
    }
  }

  static HWY_INLINE void Add(KahanSum& sum, Pack<double, 4> terms, bool is_first) {
    const double term = hn::GetLane(Collapse<Adding>(terms).raw[0]);
    if (is_first) {
      sum.value = term;
    } else {
      AddTo(sum, term);
    }
  }

  static void Measure(const NormalizeBlock& block, bool starts, Moments* moments) {
    using V = Pack<double, 4>;
    const int64_t piece = kCompensated<T> ? 2 * kRun * V::kSize : block.columns;
    for (int64_t row = 0; row < block.rows; ++row) {
      const Stored* x = RowOf<Stored>(block.x, row);
      Moments& run = moments[row];
      if (starts) run = {kCentres ? hwy::ConvertScalarTo<T>(x[0]) : 0, {}, {}};
      const double shift = run.shift;
      for (int64_t first = 0; first < block.columns; first += piece) {
        V sum = 0;
        V squares = 0;
        ForEachStep<V::kSize>(std::min(piece, block.columns - first),
                              [&](int64_t i, int64_t n) FOOTHILL_INLINE {
                                Prefetch<V::kSize * sizeof(Stored)>(x + first + i);
                                V term = LoadDoubles(x + first + i, n, static_cast<T>(shift));
                                if constexpr (kCentres) {
                                  term = term - shift;
                                  sum = sum + term;
                                }
                                squares = MulAdd(term, term, squares);
                              });
        if constexpr (kCentres) Add(run.sum, sum, starts && first == 0);
        Add(run.squares, squares, starts && first == 0);
      }
    }
  }

  static double LargestMagnitude(const std::byte* row, int64_t count) {
    using V = Pack<T, 4>;
    V largest = 0;
    ForEachStep<V::kSize>(count, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
      const V size = Abs(LoadPack<4>(reinterpret_cast<const T*>(row) + i, n, hn::Zero(Tag<T>())));
      largest = Where(size > largest, size, largest);
    });
    const auto& raw = largest.raw;
    return hn::ReduceMax(Tag<T>(), hn::Max(hn::Max(raw[0], raw[1]), hn::Max(raw[2], raw[3])));
  }

  // z weight + bias, where the product alone may overflow or be subnormal.
  template <class V>
  static HWY_INLINE V Biased(V z, V weight, V bias) {
    const V y = MulAdd(z, weight, bias);
    if constexpr (!V::kFused) {
      const auto overflows = Abs(y) > std::numeric_limits<T>::max();
      const auto tiny = Abs(y) < std::numeric_limits<T>::min() * 8;
      if (!All(!(overflows | tiny))) [[unlikely]] {
        const V scale = Where(overflows, V(0.5), Where(tiny & (Abs(bias) < V(1)), V(256), V(1)));
        return MulAdd(z * scale, weight, bias * scale) / scale;
      }
    }
    return y;
  }

  // With kShared, all `count` elements have the first weight and bias.
  template <bool kShared>
  static HWY_INLINE void EmitRun(const Moments& run, const Stored* x, const T* weight,
                                 const T* bias, Stored* y, int64_t count, bool large) {
    using V = Pack<T, 2>;
    const auto mean = static_cast<T>(run.shift + run.offset);
    const auto rest = static_cast<T>(run.shift - mean + run.offset);
    const auto rstd = static_cast<T>(run.rstd);
    const bool bypass_cache = large && BytesToAlignment(y, kCacheLine) == 0;
    const auto result_at = [&](int64_t i, int64_t n) FOOTHILL_INLINE {
      const V element = Elements::Load(x + i, n);
      const auto factor = [&](const T* from) FOOTHILL_INLINE {
        return kShared ? V(*from) : RunElements<T>::Load(from + i, n);
      };
      if constexpr (kCentres) {
        const V z = (element - mean - rest) * rstd;
        if (weight == nullptr) return bias == nullptr ? z : z + factor(bias);
        return bias == nullptr ? z * factor(weight) : Biased(z, factor(weight), factor(bias));
      } else {
        // The headroom keeps what a weight may bring back from below the smallest normal.
        constexpr auto kHeadroom = static_cast<T>(MomentKernels::LargestWeight(sizeof(T) == 8));
        const V z = weight == nullptr
                        ? element * rstd
                        : element * (rstd * kHeadroom) * factor(weight) * (1 / kHeadroom);
        return bias == nullptr ? z : z + factor(bias);
      }
    };
    if (count < V::kSize) return Elements::Store(result_at(0, count), y, count, false);
    // The last step overlaps the one before. It is read first, since y may be x.
    const int64_t last = count - V::kSize;
    const V ending = result_at(last, V::kSize);
    for (int64_t i = 0; i < last; i += V::kSize) {
      if (!bypass_cache) Prefetch<V::kSize * sizeof(Stored)>(y + i);
      Elements::Store(result_at(i, V::kSize), y + i, V::kSize, bypass_cache);
    }
    Elements::Store(ending, y + last, V::kSize, bypass_cache && last % V::kSize == 0);
  }

  static void Emit(const NormalizeBlock& block, const Moments* moments) {
    for (int64_t row = 0; row < block.rows; ++row) {
      const Moments run = moments[row];
      const Stored* x = RowOf<Stored>(block.x, row);
      const T* weight = RowOf<T>(block.weight, row);
      const T* bias = RowOf<T>(block.bias, row);
      Stored* y = RowOf<Stored>(block.y, row);
      if (block.repeats == 1) {
        // Runs of 16-bit elements then have no factors.
        EmitRun<kHalf>(run, x, weight, bias, y, block.columns, block.bypass_cache);
        continue;
      }
      for (int64_t start = -block.phase; start < block.columns; start += block.repeats) {
        const int64_t i = std::max<int64_t>(start, 0);
        const int64_t end = std::min(start + block.repeats, block.columns);
        EmitRun<true>(run, x + i, weight, bias, y + i, end - i, block.bypass_cache);
        if (weight != nullptr) ++weight;
        if (bias != nullptr) ++bias;
      }
    }
  }

  static constexpr MomentKernels kKernels = {Measure, Emit, LargestMagnitude};
};

const MomentKernels& FindNormalize(bool centres, DType elements) {
  if (elements == DType::kBFloat16) return Standardizer<BFloat16, true>::kKernels;
  if (elements == DType::kDouble) {
    return centres ? Standardizer<double, true>::kKernels : Standardizer<double, false>::kKernels;
  }
  return centres ? Standardizer<float, true>::kKernels : Standardizer<float, false>::kKernels;
}

template <class Stored>
void StandardizeRows(const Block& given, const GivenStatistics& statistics) {
  using S = Storage<Stored, 2>;
  using T = typename S::Element;
  const Block block = given;
  for (int64_t row = 0; row < block.rows; ++row) {
    // A store of BFLOAT16 needs a NaN without a payload.
    const auto constant = [&](const double* values) FOOTHILL_INLINE {
      return std::isnan(values[row]) ? std::numeric_limits<T>::quiet_NaN()
                                     : static_cast<T>(values[row]);
    };
    const typename S::V mean = constant(statistics.mean);
    const typename S::V rstd = constant(statistics.rstd);
    const typename S::V bias = statistics.bias == nullptr ? T{0} : constant(statistics.bias);
    const std::byte* x = RowOf<std::byte>(block.inputs[0], row);
    std::byte* y = RowOf<std::byte>(block.output, row);
    const auto result_at = [&](int64_t byte, int64_t count) FOOTHILL_INLINE {
      return MulAdd(S::Load(x + byte, count, 0) - mean, rstd, bias);
    };
    if (block.columns < S::kStep) {
      S::Store(result_at(0, block.columns), y, block.columns, false);
      continue;
    }
    // The last step overlaps the one before. It is read first, since y may be x.
    const int64_t last = (block.columns - S::kStep) * int64_t{sizeof(Stored)};
    const auto ending = result_at(last, S::kStep);
    for (int64_t byte = 0; byte < last; byte += S::kStepBytes) {
      Prefetch<S::kStepBytes>(x + byte);
      S::Store(result_at(byte, S::kStep), y + byte, S::kStep, false);
    }
    S::Store(ending, y + last, S::kStep, false);
  }
}

StandardizeKernel FindStandardize(DType dtype) {
  if (dtype == DType::kDouble) return StandardizeRows<double>;
  return WithFloatType(dtype, []<class T>(std::type_identity<T>) -> StandardizeKernel {
    return StandardizeRows<T>;
  });
}

const GradientKernels& FindNormalizeGradients(DType elements) {
  if (elements == DType::kBFloat16) return NormalizeGradients<BFloat16>::kKernels;
  return elements == DType::kDouble ? NormalizeGradients<double>::kKernels
                                    : NormalizeGradients<float>::kKernels;
}

}  // namespace

extern constinit const NormalizeKernels kNormalize = {FindNormalize, FindNormalizeGradients,
                                                      FindStandardize, NormalizeColumns::kKernels,
                                                      NormalizeColumns::Tiny};

}  // namespace foothill::cpu::FOOTHILL_ISA
