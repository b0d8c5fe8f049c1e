#pragma once

#include "plan/steps/traits.h"

namespace foothill {

// The reverse of Gather: the output is the table, and the inputs are the values and the index. Of
// equal indices along the axis, the last counts.
struct Scatter {
  static constexpr Traits kTraits = {.in_place = false, .writes_part = true};
  int axis = 0;
};

}  // namespace foothill
