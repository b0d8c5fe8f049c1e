#pragma once

#include "cpu/simd/access.h"

namespace foothill::cpu::FOOTHILL_ISA {

// Interleaving the first half of the lines with the second, once for each bit of the side,
// transposes a square.
template <class D, int kSide, int kDone = 1>
HWY_INLINE void TransposeLines(D d, hn::Vec<D> (&lines)[kSide]) {
  if constexpr (kDone < kSide) {
    hn::Vec<D> mixed[kSide];
    FOOTHILL_UNROLL for (int i = 0; i < kSide / 2; ++i) {
      mixed[2 * i] = hn::InterleaveWholeLower(d, lines[i], lines[i + kSide / 2]);
      mixed[2 * i + 1] = hn::InterleaveWholeUpper(d, lines[i], lines[i + kSide / 2]);
    }
    FOOTHILL_UNROLL for (int i = 0; i < kSide; ++i) lines[i] = mixed[i];
    TransposeLines<D, kSide, 2 * kDone>(d, lines);
  }
}

}  // namespace foothill::cpu::FOOTHILL_ISA
