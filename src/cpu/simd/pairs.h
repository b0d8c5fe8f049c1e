#pragma once

#include <cstdint>

#include "cpu/simd/pack.h"

// The vocabulary on pairs of floats. Two vectors of pairs fill one vector with each of their parts,
// in which they take the even and the odd lanes. No shuffle then has to cross a block.
namespace foothill::cpu::FOOTHILL_ISA {

HWY_INLINE hn::Vec<Tag<float>> FloatsOf(hn::Vec<Tag<int64_t>> pairs) {
  return hn::BitCast(Tag<float>(), pairs);
}

HWY_INLINE Pack<float, 1> LowFloat(Pack<int64_t, 2> pairs) {
  return Pack<float, 1>::Repeat(
      hn::OddEven(hn::DupEven(FloatsOf(pairs.raw[1])), FloatsOf(pairs.raw[0])));
}

HWY_INLINE Pack<float, 1> HighFloat(Pack<int64_t, 2> pairs) {
  return Pack<float, 1>::Repeat(
      hn::OddEven(FloatsOf(pairs.raw[1]), hn::DupOdd(FloatsOf(pairs.raw[0]))));
}

HWY_INLINE Pack<int64_t, 2> PairOfFloats(Pack<float, 1> low, Pack<float, 1> high) {
  Pack<int64_t, 2> pairs;
  pairs.raw[0] = hn::BitCast(Tag<int64_t>(), hn::OddEven(hn::DupEven(high.raw[0]), low.raw[0]));
  pairs.raw[1] = hn::BitCast(Tag<int64_t>(), hn::OddEven(high.raw[0], hn::DupOdd(low.raw[0])));
  return pairs;
}

HWY_INLINE Pack<double, 2> PartAsDouble(Pack<float, 1> part) {
  Pack<double, 2> wide;
  wide.raw[0] = hn::PromoteLowerTo(Tag<double>(), part.raw[0]);
  wide.raw[1] = hn::PromoteUpperTo(Tag<double>(), part.raw[0]);
  return wide;
}

HWY_INLINE Pack<float, 1> PartAsFloat(Pack<double, 2> part) {
  const hn::Half<Tag<float>> half;
  return Pack<float, 1>::Repeat(
      hn::Combine(Tag<float>(), hn::DemoteTo(half, part.raw[1]), hn::DemoteTo(half, part.raw[0])));
}

}  // namespace foothill::cpu::FOOTHILL_ISA
