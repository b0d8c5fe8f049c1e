#pragma once

#include <algorithm>
#include <limits>
#include <type_traits>

#include "cpu/accumulators.h"
#include "cpu/simd/access.h"
#include "math/summation.h"

// Elements of type float, double or int64_t, in the type that they are folded in.
namespace foothill::cpu::FOOTHILL_ISA {

template <class T>
using Wide = std::conditional_t<std::is_same_v<T, float>, double, T>;

// Double has no wider type, so its sums are plain only for kRun steps, and compensated beyond.
template <class T>
inline constexpr bool kCompensated = std::is_same_v<T, double>;
inline constexpr int64_t kRun = 8;

template <class T>
inline constexpr T kLeast = std::is_integral_v<T> ? std::numeric_limits<T>::min()
                                                  : -std::numeric_limits<T>::infinity();

template <class T>
HWY_INLINE T* RowOf(const Rows& rows, int64_t row) {
  return reinterpret_cast<T*>(rows.data + row * rows.pitch);
}

template <int kHalf, int kCount = 2 * kHalf, class V = Pack<double, kCount>>
HWY_INLINE V Widened(Pack<float, kHalf> narrow) {
  const hn::Rebind<float, Tag<double>> half;
  FOOTHILL_EACH(V,
                hn::PromoteTo(Tag<double>(), i % 2 == 0 ? hn::LowerHalf(half, narrow.raw[i / 2])
                                                        : hn::UpperHalf(half, narrow.raw[i / 2])));
}

// Loads `count` elements, and `fill` for the rest. kCount is even.
template <int kCount, class T, class V = Pack<Wide<T>, kCount>>
HWY_INLINE V LoadWide(const T* from, int64_t count, T fill) {
  if constexpr (std::is_same_v<T, float>) {
    const Tag<double> d;
    const hn::Rebind<float, Tag<double>> half;
    if (count == V::kSize) {
      FOOTHILL_EACH(V, hn::PromoteTo(d, hn::LoadU(half, from + i * kLanes<double>)));
    }
    return Widened(LoadPack<kCount / 2>(from, count, hn::Set(Tag<T>(), fill)));
  } else {
    return LoadPack<kCount>(from, count, hn::Set(Tag<T>(), fill));
  }
}

template <class T>
HWY_INLINE void StoreNarrow(Pack<Wide<T>, 2> values, T* to, int64_t count) {
  if constexpr (std::is_same_v<T, float>) {
    const hn::Rebind<float, Tag<double>> half;
    const auto both =
        hn::Combine(Tag<T>(), hn::DemoteTo(half, values.raw[1]), hn::DemoteTo(half, values.raw[0]));
    StorePack(Pack<T, 1>::Repeat(both), to, count, false);
  } else {
    StorePack(values, to, count, false);
  }
}

// The ways to fold. Across gives the fold of a vector's lanes in all of them.
struct Adding {
  template <class T>
  static constexpr T kNeutral = 0;

  template <class V>
  static HWY_INLINE V Join(V a, V b) {
    return a + b;
  }
  template <class W>
  static HWY_INLINE Pack<W, 1> Across(Pack<W, 1> v) {
    return Pack<W, 1>::Repeat(hn::SumOfLanes(Tag<W>(), v.raw[0]));
  }
};

// NaN is greatest.
struct Maximizing {
  template <class T>
  static constexpr T kNeutral = kLeast<T>;

  template <class V>
  static HWY_INLINE auto Beats(V challenger, V best) {
    return (!(challenger <= best)) & (best == best);  // NOLINT(misc-redundant-expression)
  }
  template <class V>
  static HWY_INLINE V Join(V a, V b) {
    return Where(Beats(b, a), b, a);
  }
  template <class W>
  static HWY_INLINE Pack<W, 1> Across(Pack<W, 1> v) {
    if (!All(v == v)) return std::numeric_limits<W>::quiet_NaN();
    return Pack<W, 1>::Repeat(hn::MaxOfLanes(Tag<W>(), v.raw[0]));
  }
};

// NaN is least.
struct Minimizing {
  template <class T>
  static constexpr T kNeutral = std::is_integral_v<T> ? std::numeric_limits<T>::max()
                                                      : std::numeric_limits<T>::infinity();

  template <class V>
  static HWY_INLINE V Join(V a, V b) {
    return Where((!(a <= b)) & (a == a), b, a);  // NOLINT(misc-redundant-expression)
  }
  template <class W>
  static HWY_INLINE Pack<W, 1> Across(Pack<W, 1> v) {
    if (!All(v == v)) return std::numeric_limits<W>::quiet_NaN();
    return Pack<W, 1>::Repeat(hn::MinOfLanes(Tag<W>(), v.raw[0]));
  }
};

struct Multiplying {
  template <class T>
  static constexpr T kNeutral = 1;

  template <class V>
  static HWY_INLINE V Join(V a, V b) {
    return a * b;
  }
  template <class W>
  static HWY_INLINE Pack<W, 1> Across(Pack<W, 1> v) {
    W lanes[kLanes<W>];
    v.Store(lanes);
    Pack<W, 1> product = lanes[0];
    for (int64_t i = 1; i < kLanes<W>; ++i) product = product * lanes[i];
    return product;
  }
};

template <class Way, class W>
HWY_INLINE Pack<W, 1> Collapse(Pack<W, 4> pack) {
  const auto part = [&](int i) FOOTHILL_INLINE { return Pack<W, 1>::Repeat(pack.raw[i]); };
  return Way::Across(Way::Join(Way::Join(part(0), part(1)), Way::Join(part(2), part(3))));
}

// The totals of a pack of slices, or of one slice in all places of a single vector.
template <class W, int kCount, bool kHasExtra>
struct Total {
  using V = Pack<W, kCount>;

  V value;
  V extra = V(0);

  static HWY_INLINE Total Load(const Accumulators& totals, int64_t slice) {
    const auto load = [&](const auto& field) FOOTHILL_INLINE {
      const W* from = reinterpret_cast<const W*>(field.data()) + slice;
      return kCount == 1 ? V(*from) : V::Load(from);
    };
    return {load(totals.values), kHasExtra ? load(totals.extras) : V(0)};
  }

  HWY_INLINE void Store(Accumulators& totals, int64_t slice) const {
    const auto store = [&](V v, auto& field) FOOTHILL_INLINE {
      W* to = reinterpret_cast<W*>(field.data()) + slice;
      kCount == 1 ? void(*to = hn::GetLane(v.raw[0])) : v.Store(to);
    };
    store(value, totals.values);
    if constexpr (kHasExtra) store(extra, totals.extras);
  }

  // A sum keeps its rounding error in the extra.
  template <class Way>
  HWY_INLINE void Take(V term) {
    if constexpr (kHasExtra) {
      math::CompensatedSum<V> sum = {value, extra};
      sum.Add(term);
      *this = {sum.sum, sum.excess};
    } else {
      value = Way::Join(value, term);
    }
  }
};

HWY_INLINE void AddTo(KahanSum& sum, double term) {
  Total<double, 1, true> total = {sum.value, sum.excess};
  total.Take<Adding>(term);
  sum = {hn::GetLane(total.value.raw[0]), hn::GetLane(total.extra.raw[0])};
}

template <class Way, class W, bool kHasExtra>
void ClearAccumulators(Accumulators& totals, int64_t slices) {
  using Several = Total<W, 2, kHasExtra>;
  for (int64_t slice = 0; slice < slices; slice += Several::V::kSize) {
    Several{Way::template kNeutral<W>}.Store(totals, slice);
  }
}

template <class Way, class W, bool kKahan>
void MergeAccumulators(Accumulators& totals, const Accumulators& later, int64_t slices) {
  using Several = Total<W, 2, kKahan>;
  for (int64_t slice = 0; slice < slices; slice += Several::V::kSize) {
    Several total = Several::Load(totals, slice);
    total.template Take<Way>(Several::Load(later, slice).value);
    total.Store(totals, slice);
  }
}

// Calls body(first row, end row, column, columns) on tiles of kRun rows and kStep columns, in the
// order of their addresses.
template <int64_t kStep, class Body>
HWY_INLINE void ForEachStrip(const ReduceBlock& block, const Body& body) {
  for (int64_t row = 0; row < block.rows; row += kRun) {
    const int64_t end = std::min(row + kRun, block.rows);
    ForEachStep<kStep>(block.columns, [&](int64_t column, int64_t n)
                                          FOOTHILL_INLINE { body(row, end, column, n); });
  }
}

// How far ahead of an element ForEachStrip's later tiles lie.
HWY_INLINE int64_t AheadOf(const Rows& rows) {
  return std::max(kRun * rows.pitch, kTuning.prefetch_distance);
}

}  // namespace foothill::cpu::FOOTHILL_ISA
