#pragma once

#include <cstdint>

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

}  // namespace foothill
