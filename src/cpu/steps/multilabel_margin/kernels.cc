// Each step of columns meets all the labels in turn, in double. The labels' own columns count as
// -infinity, so that their terms are 0.

#include "cpu/steps/multilabel_margin/kernels.h"

#include <algorithm>

#include "cpu/simd/wide.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

template <class T>
double SumMargins(const std::byte* scores, const int64_t* targets, std::byte* flag_bytes,
                  int64_t columns) {
  using V = Pack<double, 2>;
  const T* const x = reinterpret_cast<const T*>(scores);
  T* const flags = reinterpret_cast<T*>(flag_bytes);
  const auto last = static_cast<uint64_t>(columns - 1);
  std::fill_n(flags, columns, T{0});
  int64_t labels = 0;
  for (; labels < columns; ++labels) {
    const auto label = static_cast<uint64_t>(targets[labels]);
    if (label > last) break;
    flags[label] = 1;
  }
  if (labels == 0) return 0;
  math::CompensatedSum<V> total;
  ForEachStep<V::kSize>(columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
    const V others = Where(LoadWide<2>(flags + i, n, T{1}) == V(0), LoadWide<2>(x + i, n, T{0}),
                           V(kLeast<double>));
    V sum = 0;
    for (int64_t k = 0; k < labels; ++k) {
      // No access strays even if a program that races with the stream changes the targets.
      const double own = x[std::min(static_cast<uint64_t>(targets[k]), last)];
      const V term = others + (1 - own);
      sum = sum + Where(term > V(0), term, V(0));
    }
    total.Add(sum);
  });
  return hn::ReduceSum(Tag<double>(), hn::Add(total.sum.raw[0], total.sum.raw[1]));
}

MarginKernel FindMargins(DType dtype) {
  return dtype == DType::kDouble ? SumMargins<double> : SumMargins<float>;
}

}  // namespace

extern constinit const MultilabelMarginKernels kMultilabelMargin = {FindMargins};

}  // namespace foothill::cpu::FOOTHILL_ISA
