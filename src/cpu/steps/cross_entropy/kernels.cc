// The terms are computed in the elements' own type. A few steps of them are added up in that type,
// and those sums are joined by Kahan's method.

#include "cpu/steps/cross_entropy/kernels.h"
#include "cpu/simd/wide.h"
#include "math/cross_entropy.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

template <class T>
struct Entropy {
  using V = Pack<T, 2>;
  using Narrow = Pack<T, 1>;

  static HWY_INLINE V Load(const T* from, int64_t count, T fill) {
    return LoadPack<2>(from, count, hn::Set(Tag<T>(), fill));
  }
  static HWY_INLINE V Term(V shifted) {
    return math::LogSoftmax::Term<math::Precision::kFull, V>({shifted});
  }
  static HWY_INLINE Narrow Halved(V sum) { return Narrow::Repeat(hn::Add(sum.raw[0], sum.raw[1])); }
  static HWY_INLINE double Across(Narrow sum) { return hn::ReduceSum(Tag<T>(), sum.raw[0]); }

  static void FindMaximum(const Block& block, EntropySums* sums) {
    for (int64_t row = 0; row < block.rows; ++row) {
      const T* x = RowOf<T>(block.inputs[0], row);
      V peak = static_cast<T>(sums[row].maximum);
      ForEachStep<V::kSize>(block.columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
        Prefetch<V::kSize * sizeof(T)>(x + i);
        peak = Max(peak, Load(x + i, n, kLeast<T>));
      });
      sums[row].maximum = hn::ReduceMax(Tag<T>(), hn::Max(peak.raw[0], peak.raw[1]));
    }
  }

  static void Sum(const Block& block, EntropySums* all) {
    constexpr int64_t kStretch = kRun * V::kSize;
    for (int64_t row = 0; row < block.rows; ++row) {
      EntropySums& sums = all[row];
      const auto maximum = static_cast<T>(sums.maximum);
      math::CompensatedSum<Narrow> all_others, all_labels, all_distances;
      V peaks = 0;
      for (int64_t first = 0; first < block.columns; first += kStretch) {
        const T* x = RowOf<T>(block.inputs[0], row) + first;
        const T* label = RowOf<T>(block.inputs[1], row) + first;
        V others = 0, labels = 0, distances = 0;
        ForEachStep<V::kSize>(
            std::min(kStretch, block.columns - first), [&](int64_t i, int64_t n) FOOTHILL_INLINE {
              Prefetch<V::kSize * sizeof(T)>(label + i);
              const V shifted = Load(x + i, n, kLeast<T>) - maximum;
              const auto is_peak = shifted == V(0);
              others = Where(is_peak, others, others + Term(shifted));
              peaks = Where(is_peak, peaks + V(1), peaks);
              const V weight = Load(label + i, n, 0);
              labels = labels + weight;
              distances = MulAdd(weight, V(maximum) - Load(x + i, n, maximum), distances);
            });
        all_others.Add(Halved(others));
        all_labels.Add(Halved(labels));
        all_distances.Add(Halved(distances));
      }
      sums.peaks += Across(Halved(peaks));
      AddTo(sums.others, Across(all_others.sum));
      AddTo(sums.labels, Across(all_labels.sum));
      AddTo(sums.distances, Across(all_distances.sum));
    }
  }

  static void Emit(const Block& block, const EntropySums* sums) {
    for (int64_t row = 0; row < block.rows; ++row) {
      const T* x = RowOf<T>(block.inputs[0], row);
      const T* label = RowOf<T>(block.inputs[1], row);
      T* to = RowOf<T>(block.output, row);
      const auto maximum = static_cast<T>(sums[row].maximum);
      const math::CrossEntropyGradient<V> gradient(static_cast<T>(sums[row].rest));
      ForEachStep<V::kSize>(block.columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
        Prefetch<V::kSize * sizeof(T)>(to + i);
        const V shifted = Load(x + i, n, maximum) - maximum;
        StorePack(gradient(shifted, Load(label + i, n, 0)), to + i, n, false);
      });
    }
  }

  static void Transposed(const Block& block, std::byte* losses, std::byte* in_range) {
    for (int64_t first = 0; first < block.columns; first += V::kSize) {
      const int64_t n = std::min(V::kSize, block.columns - first);
      const auto load = [&](int input, int64_t row) FOOTHILL_INLINE {
        return Load(RowOf<T>(block.inputs[input], row) + first, n, 0);
      };
      V maximum = kLeast<T>;
      for (int64_t row = 0; row < block.rows; ++row) maximum = Max(maximum, load(0, row));

      math::CompensatedSum<V> others, labels, distances;
      V ties = -1;
      for (int64_t row = 0; row < block.rows; ++row) {
        const V distance = maximum - load(0, row);
        const auto is_peak = distance == V(0);
        others.Add(Where(is_peak, V(0), Term(-distance)));
        ties = Where(is_peak, ties + V(1), ties);
        labels.Add(load(1, row));
        distances.Add(load(1, row) * distance);
      }
      const V rest = MulAdd(others.sum, V(1 / math::LogSoftmax::kUnit), ties);
      const V loss = MulAdd(labels.sum, math::Log1p(rest), distances.sum);
      const auto is_in_range = math::IsLossInRange<T>(loss, distances.sum, labels.sum, rest);
      StorePack(loss, reinterpret_cast<T*>(losses) + first, n, false);
      StorePack(Where(is_in_range, V(1), V(0)), reinterpret_cast<T*>(in_range) + first, n, false);

      const math::CrossEntropyGradient<V> gradient(rest);
      for (int64_t row = 0; row < block.rows; ++row) {
        StorePack(gradient(load(0, row) - maximum, load(1, row)),
                  RowOf<T>(block.output, row) + first, n, false);
      }
    }
  }

  static constexpr EntropyKernels kKernels = {FindMaximum, Sum, Emit, Transposed};
};

const EntropyKernels& FindCrossEntropy(DType compute_type) {
  return compute_type == DType::kDouble ? Entropy<double>::kKernels : Entropy<float>::kKernels;
}

}  // namespace

extern constinit const CrossEntropyKernels kCrossEntropy = {FindCrossEntropy};

}  // namespace foothill::cpu::FOOTHILL_ISA
