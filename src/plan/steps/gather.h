#pragma once

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// Slice i of the output along `axis` is slice index[i] of a table. The inputs are the table and an
// INT32 or INT64 index, which has the output's shape, with stride 0 on every other axis. The
// table's axis is not empty. If an index lies outside it, the step writes nothing and the launch
// fails.
struct Gather {
  static constexpr Traits kTraits = {.in_place = false, .reads_part = true};
  int axis = 0;
};

inline bool Fits(const Operands& x, const Gather& gather) {
  return x.Count(2, 1) && x.HasAxis(gather.axis) && x.AgreeBeside(1U << gather.axis) &&
         x.OneDType() && Operands::IsIndexFor(x.in[1], x.out[0]);
}

}  // namespace foothill
