#pragma once

#include <cstdint>

#include "cpu/simd/pack.h"

// The vocabulary on pairs of floats. Two vectors of pairs fill one vector with each of their parts.
namespace foothill::cpu::FOOTHILL_ISA {

HWY_INLINE Pack<double, 2> AsDoubles(hn::Vec<Tag<float>> floats) {
  Pack<double, 2> result;
  result.raw[0] = hn::PromoteLowerTo(Tag<double>(), floats);
  result.raw[1] = hn::PromoteUpperTo(Tag<double>(), floats);
  return result;
}

HWY_INLINE Pack<double, 2> LowFloat(Pack<int64_t, 2> pairs) {
  const Tag<float> d;
  return AsDoubles(hn::ConcatEven(d, hn::BitCast(d, pairs.raw[1]), hn::BitCast(d, pairs.raw[0])));
}

HWY_INLINE Pack<double, 2> HighFloat(Pack<int64_t, 2> pairs) {
  const Tag<float> d;
  return AsDoubles(hn::ConcatOdd(d, hn::BitCast(d, pairs.raw[1]), hn::BitCast(d, pairs.raw[0])));
}

HWY_INLINE Pack<int64_t, 2> PairOfFloats(Pack<double, 2> low, Pack<double, 2> high) {
  using Pairs = Pack<int64_t, 2>;
  constexpr int kCount = 2;
  const Tag<float> d;
  const hn::Half<Tag<float>> half;
  const auto join = [&](hn::Vec<Tag<double>> a, hn::Vec<Tag<double>> b) FOOTHILL_INLINE {
    const auto first = hn::DemoteTo(half, a);
    const auto second = hn::DemoteTo(half, b);
    return hn::Combine(d, hn::InterleaveWholeUpper(half, first, second),
                       hn::InterleaveWholeLower(half, first, second));
  };
  FOOTHILL_EACH(Pairs, hn::BitCast(Tag<int64_t>(), join(low.raw[i], high.raw[i])));
}

}  // namespace foothill::cpu::FOOTHILL_ISA
