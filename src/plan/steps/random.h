#pragma once

#include <cstdint>

#include "plan/promotion.h"
#include "plan/steps/operands.h"

namespace foothill {

// Fills the output, in row-major order, with a stream of exponentially distributed numbers from its
// element `first` on.
struct Random {
  // -1 / lambda is scale times power, a power of two that is 1 unless lambda is extreme.
  float scale = -1;
  float power = 1;
  uint64_t seed = 0;
  uint64_t offset = 0;
  int64_t first = 0;
};

inline bool Fits(const Operands& x, const Random& /*random*/) {
  return x.Count(0, 1) && kFloatTypes.Contains(x.out[0].dtype);
}

}  // namespace foothill
