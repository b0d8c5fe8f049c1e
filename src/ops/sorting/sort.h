#pragma once

#include "plan/builder.h"

namespace foothill::sorting {

// Writes the positions of the greatest (or least) elements of each slice along `axis`, the most
// extreme first. `positions` is INT32 or INT64 and has the shape of `self`, except that it may be
// shorter along the axis. NaN is greatest, and of equal elements the earliest comes first.
inline void AddTopPositions(PlanBuilder& plan, const View& self, int axis, bool greatest,
                            const View& positions) {
  plan.Add(Sort{axis, greatest}, {self.AtLeast1D()}, {positions.AtLeast1D()});
}

}  // namespace foothill::sorting
