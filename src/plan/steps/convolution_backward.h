#pragma once

#include "plan/steps/convolution.h"
#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// The gradient of the weight of a Convolution that is not transposed. The inputs are its x
// (N, 1, G I, ...) and the gradient of its result (N, 1, G O, ...), which is not empty. The pairs
// of an image and a position in that result are cut into P ranges, and the output (P, G, O, I, ...)
// gets the sum over each. One stride passes through its last four axes.
struct ConvolutionBackward {
  static constexpr Traits kTraits = {.in_place = false};

  Convolution forward;
};

inline bool Fits(const Operands& x, const ConvolutionBackward& kind) {
  constexpr int kRank = 3 + Convolution::kAxes;
  if (!x.Count(2, 1) || x.rank() != kRank + 1 || kind.forward.transposed) return false;
  const Shape& out = x.out[0].shape;
  const auto has_channels = [&](const Shape& shape, int64_t each) {
    return shape.rank == kRank && shape[0] == x.in[0].shape[0] && shape[2] == out[1] * each;
  };
  return has_channels(x.in[0].shape, out[3]) && has_channels(x.in[1].shape, out[2]) &&
         !x.in[1].Empty();
}

}  // namespace foothill
