// Each output row is a weighted sum of input rows. The columns go in ever narrower vectors, all of
// which round alike, so a result does not depend on how the driver cuts its blocks.

#include "cpu/steps/resample/kernels.h"

#include "cpu/simd/access.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

template <class T>
struct WeightedRows {
  // Sums as many columns as fill kCount vectors at a time, and returns the next column.
  template <int kCount, class D>
  HWY_INLINE int64_t Sum(D d, int64_t column, int64_t columns) const {
    constexpr int64_t kWidth = hn::MaxLanes(D());
    for (; column + kCount * kWidth <= columns; column += kCount * kWidth) {
      hn::Vec<D> sums[kCount];
      FOOTHILL_FOR(kCount,
                   sums[i] = continues ? hn::LoadU(d, output + column + i * kWidth) : hn::Zero(d));
#pragma GCC unroll 1
      for (int64_t k = 0; k < count; ++k) {
        const T* const row = reinterpret_cast<const T*>(input + k * pitch) + column;
        const auto weight = hn::Set(d, weights[k]);
        FOOTHILL_FOR(kCount, sums[i] = hn::MulAdd(weight, hn::LoadU(d, row + i * kWidth), sums[i]));
      }
      FOOTHILL_FOR(kCount, hn::StoreU(sums[i], d, output + column + i * kWidth));
    }
    return column;
  }

  const T* weights;
  int64_t count;
  const std::byte* input;
  int64_t pitch;
  T* output;
  bool continues;
};

// kNarrow is for rows that fill no vector, where any further test would take longer than the sums.
template <class T, bool kNarrow>
void CombineRowsAs(const RowCombination block) {
  for (int64_t row = 0; row < block.rows; ++row) {
    const RowTerms& terms = block.terms[row];
    const int64_t first = std::max(terms.first, block.low);
    const int64_t end =
        std::min(terms.first + block.terms[row + 1].weights - terms.weights, block.high);
    const WeightedRows<T> rows = {
        reinterpret_cast<const T*>(block.weights) + terms.weights + (first - terms.first),
        end - first,
        first < end ? block.input.data + (first - block.low) * block.input.pitch : nullptr,
        block.input.pitch,
        reinterpret_cast<T*>(block.output.data + row * block.output.pitch),
        terms.first < block.low};
    int64_t column = 0;
    if constexpr (!kNarrow) {
      column = rows.template Sum<4>(Tag<T>(), 0, block.columns);
      if (column == block.columns) continue;
      column = rows.template Sum<1>(Tag<T>(), column, block.columns);
      column = rows.template Sum<1>(hn::Full128<T>(), column, block.columns);
    }
    rows.template Sum<1>(hn::CappedTag<T, 1>(), column, block.columns);
  }
}

void CombineRows(DType dtype, const RowCombination& block) {
  if (dtype == DType::kDouble) return CombineRowsAs<double, false>(block);
  block.columns < 4 ? CombineRowsAs<float, true>(block) : CombineRowsAs<float, false>(block);
}

}  // namespace

extern constinit const InterpolateKernels kInterpolate = {CombineRows};

}  // namespace foothill::cpu::FOOTHILL_ISA
