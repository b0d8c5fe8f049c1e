// A row is folded in four vectors, which are collapsed into its total. Columns are folded side by
// side, a few rows at a time. A sum adds at most 16 terms in a row, and joins those runs in
// double or, for DOUBLE, by Kahan's method.

#include <array>
#include <cmath>
#include <utility>

#include "cpu/simd/storage.h"
#include "cpu/simd/wide.h"
#include "cpu/steps/reduce/extremes.h"
#include "cpu/steps/reduce/kernels.h"
#include "math/elementary.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

enum class Term { kItself, kNonzero, kSize, kSquare, kPower, kScaled, kScaledPower };

template <class T, int kCount, class V = Pack<double, kCount>>
HWY_NOINLINE V PowerOf(Pack<double, kCount> size, double power) {
  if constexpr (std::is_same_v<T, float>) {
    // Every finite float but 0 is a normal double, and its power needs half of a double's digits.
    const V exponent = math::LogOfNormal(size) * power;
    const V root = math::BoundedExp<math::Precision::kFull>(Min(exponent * 0.0625, V(64)));
    const V fourth = (root * root) * (root * root);
    const V usual = (fourth * fourth) * (fourth * fourth);
    const V at_zero = V(power > 0 ? 0 : HUGE_VAL);
    const V at_infinity = V(power > 0 ? HUGE_VAL : 0);
    return Where(size == V(0), at_zero,
                 Where(size < V(HUGE_VAL), usual, Where(size == V(HUGE_VAL), at_infinity, size)));
  } else {
    std::array<double, V::kSize> lanes;
    size.Store(lanes.data());
    for (double& lane : lanes) lane = std::pow(lane, power);
    return V::Load(lanes.data());
  }
}

template <class T, class Way, Term kTerm>
struct Folder {
  using W = Wide<T>;
  static constexpr bool kKahan = kCompensated<T> && std::is_same_v<Way, Adding>;
  static constexpr W kNeutral = Way::template kNeutral<W>;

  // The terms of `count` elements, and the neutral value for the rest.
  template <int kCount, class V = Pack<W, kCount>>
  static HWY_INLINE V Terms(const T* from, int64_t count, double power, Pack<W, kCount> divisor) {
    if constexpr (kTerm == Term::kItself) {
      return LoadWide<kCount>(from, count, Way::template kNeutral<T>);
    } else if constexpr (kTerm == Term::kScaled) {
      return LoadWide<kCount>(from, count, T{0}) * kOverflowScale;
    } else {
      constexpr bool kRaises = kTerm == Term::kPower || kTerm == Term::kScaledPower;
      const bool inverse = kRaises && power < 0;
      V x = LoadWide<kCount>(from, count, inverse ? -kLeast<T> : T{0});
      if constexpr (kTerm == Term::kNonzero) return Where(x == V(0), V(0), V(1));
      FOOTHILL_FOR(kCount, x.raw[i] = hn::Abs(x.raw[i]));
      if constexpr (kTerm == Term::kScaledPower) {
        x = x / divisor;
        if (power == 2) return x * x;
      }
      if constexpr (kRaises) return PowerOf<T>(x, power);
      return x;
    }
  }

  template <int kCount, class V = Pack<W, kCount>>
  static HWY_INLINE V Folded(Pack<W, kCount> fold, const T* from, int64_t count, double power,
                             Pack<W, kCount> divisor) {
    if constexpr (kTerm == Term::kSquare) {
      const V x = LoadWide<kCount>(from, count, T{0});
      return MulAdd(x, x, fold);
    } else {
      return Way::Join(fold, Terms<kCount>(from, count, power, divisor));
    }
  }

  static HWY_INLINE Pack<W, 1> FoldRow(const T* row, int64_t count, double power, W divisor = 1) {
    using V = Pack<W, 4>;
    V fold = kNeutral;
    ForEachStep<V::kSize>(count, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
      Prefetch<V::kSize * sizeof(T)>(row + i);
      fold = Folded(fold, row + i, n, power, V(divisor));
    });
    return Collapse<Way>(fold);
  }

  static void FoldRows(const ReduceBlock& block, Accumulators& totals) {
    const int64_t piece = kKahan ? 2 * kRun * Pack<W, 4>::kSize : block.columns;
    for (int64_t row = 0; row < block.rows; ++row) {
      auto total = Total<W, 1, kKahan>::Load(totals, row);
      W divisor = 1;
      if constexpr (kTerm == Term::kScaledPower) divisor = block.divisors[row];
      for (int64_t i = 0; i < block.columns; i += piece) {
        total.template Take<Way>(FoldRow(RowOf<T>(block.input, row) + i,
                                         std::min(piece, block.columns - i), block.power, divisor));
      }
      total.Store(totals, row);
    }
  }

  static void FoldColumns(const ReduceBlock& block, Accumulators& totals) {
    // The cheapest terms need more chains of additions to fill the pipeline.
    constexpr int kCount =
        kTerm == Term::kItself || kTerm == Term::kSize || kTerm == Term::kSquare ? 4 : 2;
    using V = Pack<W, kCount>;
    const Rows input = block.input;
    const int64_t ahead = AheadOf(input);
    ForEachStrip<V::kSize>(
        block, [&](int64_t row, int64_t end, int64_t column, int64_t n) FOOTHILL_INLINE {
          V fold = kNeutral;
          V divisor = 1;
          if constexpr (kTerm == Term::kScaledPower) {
            divisor = LoadWide<2>(block.divisors + column, n, 1.0);
          }
          for (; row < end; ++row) {
            const T* from = RowOf<T>(input, row) + column;
            Prefetch<V::kSize * sizeof(T), Cache::kSecondLevel>(from, ahead);
            fold = Folded(fold, from, n, block.power, divisor);
          }
          auto total = Total<W, kCount, kKahan>::Load(totals, column);
          total.template Take<Way>(fold);
          total.Store(totals, column);
        });
  }
};

template <class T, class Way, Term kTerm, class F = Folder<T, Way, kTerm>>
constexpr AccumulatorKernels kFolding = {ClearAccumulators<Way, Wide<T>, F::kKahan>, F::FoldRows,
                                         F::FoldColumns,
                                         MergeAccumulators<Way, Wide<T>, F::kKahan>};

// Widening each float would halve the speed of a sum, so a piece of a row is added up first.
constexpr int64_t kPiece = 4 * kRun * kLanes<float>;

template <bool kSkipsNan, int kCount, class V = Pack<float, kCount>>
HWY_INLINE V Summand(Pack<float, kCount> x) {
  if constexpr (kSkipsNan) {
    FOOTHILL_EACH(V, hn::IfThenZeroElse(hn::IsNaN(x.raw[i]), x.raw[i]));
  }
  return x;
}

// `factors` is empty, or has those of a dot product.
template <bool kSkipsNan, class T, class... Factor>
HWY_INLINE hn::Vec<Tag<float>> SumPiece(const T* from, int64_t count, const Factor*... factors) {
  if constexpr (std::is_same_v<T, float> && sizeof...(factors) == 0) {
    if (count <= kLanes<T>) {
      return Summand<kSkipsNan>(Pack<T, 1>::Repeat(hn::LoadN(Tag<T>(), from, count))).raw[0];
    }
  }
  using Io = Storage<T, 2>;
  const auto read = [](const T* at, int64_t n) FOOTHILL_INLINE {
    Prefetch<Io::kStepBytes>(at);
    return Io::Load(reinterpret_cast<const std::byte*>(at), n, 0);
  };
  const auto load = [&](int64_t i, int64_t n) FOOTHILL_INLINE {
    return (Summand<kSkipsNan>(read(from + i, n)) * ... * read(factors + i, n));
  };
  typename Io::V even = 0, odd = 0;
  int64_t i = 0;
  for (; i + 2 * Io::kStep <= count; i += 2 * Io::kStep) {
    even = even + load(i, Io::kStep);
    odd = odd + load(i + Io::kStep, Io::kStep);
  }
  if (i + Io::kStep <= count) even = even + load(std::exchange(i, i + Io::kStep), Io::kStep);
  if (i < count) odd = odd + load(i, (count - i) % Io::kStep);
  even = even + odd;
  return hn::Add(even.raw[0], even.raw[1]);
}

template <class T, bool kSkipsNan>
void SumRows(const ReduceBlock& block, Accumulators& totals) {
  const Tag<float> d;
  const Rows input = block.input;
  const int64_t columns = block.columns;
  int64_t row = 0;
  // Short rows share the additions across lanes: each round halves the vectors.
  for (; columns <= kPiece && row + kLanes<float> <= block.rows; row += kLanes<float>) {
    hn::Vec<Tag<float>> sums[kLanes<float>];
    for (int64_t i = 0; i < kLanes<float>; ++i)
      sums[i] = SumPiece<kSkipsNan>(RowOf<T>(input, row + i), columns);
    FOOTHILL_UNROLL for (int64_t i = 0; i + 1 < kLanes<float>; ++i) {
      const auto first = sums[2 * i % kLanes<float>];
      const auto second = sums[(2 * i + 1) % kLanes<float>];
      sums[i] = hn::Add(hn::ConcatEven(d, second, first), hn::ConcatOdd(d, second, first));
    }
    auto total = Total<double, 2, false>::Load(totals, row);
    total.Take<Adding>(Widened(Pack<float, 1>::Repeat(sums[kLanes<float> - 2])));
    total.Store(totals, row);
  }
  for (; row < block.rows; ++row) {
    double total = 0;
    for (int64_t i = 0; i < columns; i += kPiece) {
      total += hn::ReduceSum(
          d, SumPiece<kSkipsNan>(RowOf<T>(input, row) + i, std::min(kPiece, columns - i)));
    }
    reinterpret_cast<double*>(totals.values.data())[row] += total;
  }
}

template <class T>
void DotRows(const ReduceBlock& block, Accumulators& totals) {
  for (int64_t row = 0; row < block.rows; ++row) {
    double total = 0;
    for (int64_t i = 0; i < block.columns; i += kPiece) {
      total += hn::ReduceSum(Tag<float>(), SumPiece<false>(RowOf<T>(block.input, row) + i,
                                                           std::min(kPiece, block.columns - i),
                                                           RowOf<T>(block.factors, row) + i));
    }
    reinterpret_cast<double*>(totals.values.data())[row] += total;
  }
}

template <bool kSkipsNan>
void SumColumns(const ReduceBlock& block, Accumulators& totals) {
  using V = Pack<float, 2>;
  const Rows input = block.input;
  const int64_t ahead = AheadOf(input);
  ForEachStrip<V::kSize>(
      block, [&](int64_t row, int64_t end, int64_t column, int64_t n) FOOTHILL_INLINE {
        V sum = 0;
        for (; row < end; ++row) {
          const float* from = RowOf<float>(input, row) + column;
          Prefetch<V::kSize * sizeof(float), Cache::kSecondLevel>(from, ahead);
          sum = sum + Summand<kSkipsNan>(LoadPack<2>(from, n, hn::Zero(Tag<float>())));
        }
        auto total = Total<double, 4, false>::Load(totals, column);
        total.Take<Adding>(Widened(sum));
        total.Store(totals, column);
      });
}

bool SumShortColumns(const ReduceBlock& block, float divisor) {
  using V = Pack<float, 4>;
  const Rows input = block.input;
  const int64_t rows = block.rows;
  auto* const sums = RowOf<float>(block.output, 0);
  V residue = 0;  // NaN once a sum is not finite
  ForEachStep<V::kSize>(block.columns, [&](int64_t column, int64_t n) FOOTHILL_INLINE {
    V sum = 0;
    for (int64_t row = 0; row < rows; ++row) {
      sum = sum + LoadPack<4>(RowOf<float>(input, row) + column, n, hn::Zero(Tag<float>()));
    }
    residue = MulAdd(sum, V(0), residue);
    StorePack(divisor == 1 ? sum : sum / divisor, sums + column, n, false);
  });
  return All(residue == V(0));
}

template <class T, bool kSkipsNan = false>
constexpr AccumulatorKernels kSumming = {ClearAccumulators<Adding, double, false>,
                                         SumRows<T, kSkipsNan>, SumColumns<kSkipsNan>,
                                         MergeAccumulators<Adding, double, false>};

template <class T>
constexpr AccumulatorKernels kDotting = {ClearAccumulators<Adding, double, false>, DotRows<T>,
                                         nullptr, MergeAccumulators<Adding, double, false>};

const AccumulatorKernels& FindDot(DType elements) {
  return *WithFloatType(elements, []<class E>(std::type_identity<E>) { return &kDotting<E>; });
}

template <class T>
const AccumulatorKernels& FindExtreme(ReduceOp op) {
  return op == ReduceOp::kMax ? Extreme<T, Maximizing>::kKernels : Extreme<T, Minimizing>::kKernels;
}

template <class T>
const AccumulatorKernels& FindFolding(const Reduction& reduce, DType elements) {
  if (reduce.op == ReduceOp::kArgMax) return ArgMax<T>::kKernels;
  if (reduce.op == ReduceOp::kMax || reduce.op == ReduceOp::kMin) return FindExtreme<T>(reduce.op);
  if (reduce.op == ReduceOp::kProduct) return kFolding<T, Multiplying, Term::kItself>;
  if constexpr (std::is_floating_point_v<T>) {
    if (reduce.op == ReduceOp::kNorm) {
      if (reduce.number == 0) return kFolding<T, Adding, Term::kNonzero>;
      if (reduce.number == 1) return kFolding<T, Adding, Term::kSize>;
      if (reduce.number == 2) return kFolding<T, Adding, Term::kSquare>;
      if (reduce.number == HUGE_VAL) return Extreme<T, Maximizing, true>::kKernels;
      if (reduce.number == -HUGE_VAL) return Extreme<T, Minimizing, true>::kKernels;
      return kFolding<T, Adding, Term::kPower>;
    }
  }
  if constexpr (std::is_same_v<T, float>) {
    return *WithFloatType(elements, []<class E>(std::type_identity<E>) { return &kSumming<E>; });
  } else {
    return kFolding<T, Adding, Term::kItself>;
  }
}

const AccumulatorKernels& FindReduce(const Reduction& reduce, DType elements) {
  if (elements == DType::kBool || elements == DType::kUint8) return FindExtreme<uint8_t>(reduce.op);
  if (elements == DType::kInt8) return FindExtreme<int8_t>(reduce.op);
  if (elements == DType::kInt16) return FindExtreme<int16_t>(reduce.op);
  if (elements == DType::kInt32) return FindExtreme<int32_t>(reduce.op);
  if (reduce.compute_type == DType::kInt64) return FindFolding<int64_t>(reduce, elements);
  return reduce.compute_type == DType::kDouble ? FindFolding<double>(reduce, elements)
                                               : FindFolding<float>(reduce, elements);
}

const AccumulatorKernels& FindScaledReduce(const Reduction& reduce) {
  const bool wide = reduce.compute_type == DType::kDouble;
  if (reduce.op == ReduceOp::kSum) {
    return wide ? kFolding<double, Adding, Term::kScaled> : kFolding<float, Adding, Term::kScaled>;
  }
  return wide ? kFolding<double, Adding, Term::kScaledPower>
              : kFolding<float, Adding, Term::kScaledPower>;
}

bool AllFinite(const Accumulators& totals, int64_t slices, double least) {
  using V = Pack<double, 4>;
  const auto* const values = reinterpret_cast<const double*>(totals.values.data());
  V residue = 0;  // NaN once a total is not finite
  V smallest = HUGE_VAL;
  ForEachStep<V::kSize>(slices, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
    const V total = LoadWide<4>(values + i, n, std::numeric_limits<double>::max());
    residue = MulAdd(total, V(0), residue);
    if (least > 0) smallest = Min(smallest, Abs(total));
  });
  return All((residue == V(0)) & (V(least) <= smallest));
}

}  // namespace

extern constinit const ReduceKernels kReduce = {FindReduce,      FindScaledReduce,      AllFinite,
                                                SumShortColumns, kSumming<float, true>, FindDot};

}  // namespace foothill::cpu::FOOTHILL_ISA
