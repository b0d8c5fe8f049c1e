#pragma once

#include <cstdint>

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// The discrete Fourier transform of frames (B, F, N) times a dense window (N). Both have one dtype,
// which is FLOAT, DOUBLE or complex. The output (B, F, K, 2) holds both parts of the first K
// frequencies, in the dtype of the frames' parts.
struct Fourier {
  static constexpr Traits kTraits = {.in_place = false};
  static constexpr int64_t kLongest = int64_t{1} << 24;  // the limit of N
};

inline bool Fits(const Operands& x, const Fourier& /*kind*/) {
  if (!x.Count(2, 1)) return false;
  const Shape& frames = x.in[0].shape;
  const int64_t bins = x.out[0].shape[2];
  return frames.rank == 3 && x.in[1].shape == Shape::Of({frames[2]}) &&
         x.in[1].dtype == x.in[0].dtype && bins <= frames[2] &&
         x.out[0].shape == Shape::Of({frames[0], frames[1], bins, 2});
}

}  // namespace foothill
