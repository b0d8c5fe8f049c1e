#pragma once

#include <array>
#include <cstdint>

#include "cpu/simd/pack.h"
#include "math/philox.h"

// Philox on packs of words, with a block in each lane.
namespace foothill::cpu::FOOTHILL_ISA {

template <int kCount>
using Words = Pack<uint32_t, kCount>;

template <int kCount>
struct WordProducts {
  Words<kCount> high;
  Words<kCount> low;
};

// AVX2 gathers the halves of products in one instruction only if the two middle lanes of every four
// change places. Philox's words 0 and 1 come from products of word 2, and its words 2 and 3 from
// products of word 0. So each pair keeps one order through all rounds.
inline constexpr bool kProductsSwapLanes = HWY_TARGET == HWY_AVX2;

// Vector units give full products only for every other lane.
template <int kCount>
HWY_INLINE WordProducts<kCount> MulWide(Words<kCount> a, uint32_t factor) {
  const Tag<uint32_t> d;
  WordProducts<kCount> product;
  FOOTHILL_UNROLL for (int i = 0; i < kCount; ++i) {
    const auto shifted = hn::ShiftRight<32>(hn::BitCast(Tag<uint64_t>(), a.raw[i]));
    const auto even = hn::BitCast(d, hn::MulEven(a.raw[i], hn::Set(d, factor)));
    const auto odd = hn::BitCast(d, hn::MulEven(hn::BitCast(d, shifted), hn::Set(d, factor)));
#if HWY_TARGET == HWY_AVX2
    const Tag<float> floats;
    const auto first = hn::BitCast(floats, even).raw;
    const auto second = hn::BitCast(floats, odd).raw;
    product.high.raw[i].raw = _mm256_castps_si256(_mm256_shuffle_ps(first, second, 0xDD));
    product.low.raw[i].raw = _mm256_castps_si256(_mm256_shuffle_ps(first, second, 0x88));
#else
    product.high.raw[i] = hn::InterleaveOdd(d, even, odd);
    product.low.raw[i] = hn::InterleaveEven(d, even, odd);
#endif
  }
  return product;
}

// The counter's first two words must be the same in every lane.
template <int kCount>
HWY_INLINE std::array<Words<kCount>, 4> DrawBlocks(const std::array<Words<kCount>, 4>& counter,
                                                   uint64_t seed) {
  std::array<Words<kCount>, 4> block = math::Philox(counter, seed);
  if constexpr (kProductsSwapLanes) {
    FOOTHILL_FOR(kCount, block[0].raw[i] = hn::Per4LaneBlockShuffle<3, 1, 2, 0>(block[0].raw[i]));
    FOOTHILL_FOR(kCount, block[1].raw[i] = hn::Per4LaneBlockShuffle<3, 1, 2, 0>(block[1].raw[i]));
  }
  return block;
}

}  // namespace foothill::cpu::FOOTHILL_ISA
