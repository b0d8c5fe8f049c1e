#pragma once

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// The reverse of Gather: the output is the table, and the inputs are the values and the index. Of
// equal indices along the axis, the last counts.
struct Scatter {
  static constexpr Traits kTraits = {.in_place = false, .writes_part = true};
  int axis = 0;
};

inline bool Fits(const Operands& x, const Scatter& scatter) {
  return x.Count(2, 1) && x.HasAxis(scatter.axis) && x.AgreeBeside(1U << scatter.axis) &&
         x.OneDType() && Operands::IsIndexFor(x.in[1], x.in[0]);
}

}  // namespace foothill
