#pragma once

#include "cpu/simd/pack.h"
#include "cpu/steps/pool/kernels.h"

namespace foothill::cpu::FOOTHILL_ISA {

// The cells under one tap of the uneven windows from `column` on, as indices to gather elements of
// type T with. A window that lacks the tap gets a cell of the slack.
template <class T>
HWY_INLINE auto CellsUnderTap(const PoolBlock& block, int64_t column, int64_t tap) {
  const hn::Rebind<int32_t, Tag<T>> d;
  const auto cells =
      hn::Add(hn::LoadU(d, block.begins + column), hn::Set(d, static_cast<int32_t>(tap)));
  const auto chosen = hn::IfThenElse(hn::Lt(cells, hn::LoadU(d, block.ends + column)), cells,
                                     hn::Set(d, static_cast<int32_t>(block.span)));
  if constexpr (sizeof(T) == sizeof(int32_t)) {
    return chosen;
  } else {
    return hn::PromoteTo(Tag<int64_t>(), chosen);
  }
}

}  // namespace foothill::cpu::FOOTHILL_ISA
