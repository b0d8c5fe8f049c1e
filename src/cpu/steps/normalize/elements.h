#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "cpu/simd/storage.h"

namespace foothill::cpu::FOOTHILL_ISA {

// The elements of runs, which are doubles, floats or BFloat16. The last fill the lanes in an order
// of their own, so they may only meet factors that all lanes share.
template <class Stored>
struct RunElements {
  using S = Storage<Stored, 2>;
  using T = typename S::Element;
  using V = typename S::V;

  static HWY_INLINE V Load(const Stored* from, int64_t count, T fill = 0) {
    return S::Load(reinterpret_cast<const std::byte*>(from), count, fill);
  }

  static HWY_INLINE void Store(V values, Stored* to, int64_t count, bool bypass_cache = false) {
    if constexpr (S::kHalf) {
      // A NaN may have the payload of a float factor. NOLINTNEXTLINE(misc-redundant-expression)
      values = Where(values == values, values, V(std::numeric_limits<T>::quiet_NaN()));
    }
    S::Store(values, reinterpret_cast<std::byte*>(to), count, bypass_cache);
  }
};

}  // namespace foothill::cpu::FOOTHILL_ISA
