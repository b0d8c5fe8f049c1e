#pragma once

#include <array>
#include <cstdint>

#include "base/dtype.h"
#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// How many of `count` positions, from `start` on and a positive `step` apart, lie before `bound`.
constexpr int64_t CountBefore(int64_t bound, int64_t start, int64_t step, int64_t count) {
  if (bound <= start) return 0;
  return bound - start > (count - 1) * step ? count : (bound - start - 1) / step + 1;
}

// Correlates x (N, G, I, ...) with the weight (G, O, I, ...) in each of G groups and adds the
// optional bias (G, O), into (N, G, O, ...). There are three spatial axes. Along each, tap t joins
// output o with input o stride + t dilation - padding; if transposed, the two change places.
// The padding of a plain one is zeros, which are multiplied. A transposed one has no such terms.
struct Convolution {
  static constexpr Traits kTraits = {.in_place = false};
  static constexpr int kAxes = 3;

  DType compute_type = DType::kFloat;  // as for Matmul
  bool transposed = false;
  std::array<int32_t, kAxes> stride = {1, 1, 1};
  std::array<int32_t, kAxes> padding = {0, 0, 0};
  std::array<int32_t, kAxes> dilation = {1, 1, 1};
};

inline bool Fits(const Operands& x, const Convolution& /*convolution*/) {
  return x.Count(3, 1) && x.rank() == 3 + Convolution::kAxes && x.AgreeBeside(~3U) &&
         x.in[1].shape.rank == x.rank();
}

}  // namespace foothill
