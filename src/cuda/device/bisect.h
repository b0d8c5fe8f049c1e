#pragma once

#include <cstdint>

#include "cuda/device/elements.h"

namespace foothill::cuda {

// The first number below `count` for which is_before(number) is false, or else `count`. It probes
// the same numbers as std::partition_point.
template <class IsBefore>
FOOTHILL_DEVICE int64_t Bisect(int64_t count, const IsBefore& is_before) {
  int64_t low = 0;
  while (low < count) {
    const int64_t middle = low + (count - low) / 2;
    if (is_before(middle)) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

}  // namespace foothill::cuda
