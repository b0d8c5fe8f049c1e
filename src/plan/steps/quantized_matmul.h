#pragma once

#include <array>
#include <cstdint>

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// y = x ((weight + offset) scale) + bias, in FLOAT. The inputs are x (M, K), weight (K, N), scale
// and the optional offset, which have a row for each group of the weight's rows, and the optional
// bias (M, N).
struct QuantizedMatmul {
  static constexpr Traits kTraits = {.in_place = false};

  int64_t group = 1;
  // An INT8 weight is a view like any other. An INT4 weight is a UINT8 view of the bytes that hold
  // it, and these count nibbles from the low one of that view's first element.
  int64_t first_nibble = 0;
  std::array<int64_t, 2> nibble_strides{};
};

inline bool Fits(const Operands& x, const QuantizedMatmul& /*matmul*/) {
  return x.Count(5, 1) && x.rank() == 2 && x.AgreeBeside(2);
}

}  // namespace foothill
