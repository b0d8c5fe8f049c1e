#pragma once

#include <cstdint>

#include "cpu/simd/pack.h"

namespace foothill::cpu::FOOTHILL_ISA {

// Philox needs full 32-bit products, which vector units give only in 64-bit lanes. So each word
// lives in the low half of such a lane, with junk in the high half. As many vectors are in flight
// as the registers hold, to hide the multiplier's latency.
struct Words {
  static constexpr int kCount = kManyRegisters ? 4 : 2;
  // The same words side by side. The even lanes of one vector, and then its odd ones, make two.
  using Woven = Pack<uint32_t, kCount / 2>;

  hn::Vec<Tag<uint32_t>> raw[kCount];

  Words() = default;
  HWY_INLINE explicit Words(uint32_t word) : Words(Spread(word)) {}

  static HWY_INLINE Words Spread(Woven lanes) {
    FOOTHILL_EACH(Words,
                  i % 2 == 0 ? lanes.raw[i / 2] : hn::Reverse2(Tag<uint32_t>(), lanes.raw[i / 2]));
  }
  HWY_INLINE Woven Weave() const {
    Woven lanes;
    FOOTHILL_UNROLL for (int i = 0; i < kCount; i += 2) lanes.raw[i / 2] =
        hn::InterleaveEven(Tag<uint32_t>(), raw[i], raw[i + 1]);
    return lanes;
  }

  friend HWY_INLINE Words operator^(Words a, Words b) {
    FOOTHILL_EACH(Words, hn::Xor(a.raw[i], b.raw[i]));
  }
};

struct WordProducts {
  Words high;
  Words low;
};

HWY_INLINE WordProducts MulWide(Words a, uint32_t factor) {
  const Tag<uint32_t> d;
  WordProducts product;
  FOOTHILL_UNROLL for (int i = 0; i < Words::kCount; ++i) {
    const auto wide = hn::MulEven(a.raw[i], hn::Set(d, factor));
    product.high.raw[i] = hn::Reverse2(d, hn::BitCast(d, wide));
    product.low.raw[i] = hn::BitCast(d, wide);
  }
  return product;
}

}  // namespace foothill::cpu::FOOTHILL_ISA
