#pragma once

#include <cstdint>

#include "plan/steps/operands.h"

namespace foothill {

// Multiplies each element of the first input by `scale` if its bit is set, and else by 0. The
// second input is a 1-D UINT8 mask, whose bits count from the lowest and go with the elements in
// row-major order. The product has the first input's compute type.
struct ApplyMask {
  // A mask is padded to a multiple of 128 bits.
  static constexpr int64_t BytesFor(int64_t elements) {
    return 16 * (elements / 128 + static_cast<int64_t>(elements % 128 != 0));
  }

  double scale = 1;
};

inline bool Fits(const Operands& x, const ApplyMask& /*kind*/) {
  return x.Count(2, 1) && x.in[0].shape == x.out[0].shape && x.in[1].dtype == DType::kUint8 &&
         x.in[1].shape == Shape::Of({ApplyMask::BytesFor(x.in[0].shape.Count())});
}

}  // namespace foothill
