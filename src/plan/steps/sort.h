#pragma once

#include "plan/steps/operands.h"

namespace foothill {

// Gives the positions that sort each slice along an axis. NaN is greatest, -0 equals +0, and ties
// keep their order. If the output is shorter along the axis, it gets the first of those positions,
// and the other elements are not sorted.
struct Sort {
  int axis = 0;
  bool descending = false;
};

inline bool Fits(const Operands& x, const Sort& sort) {
  return x.Count(1, 1) && x.HasAxis(sort.axis) && x.AgreeBeside(1U << sort.axis) &&
         x.out[0].shape[sort.axis] <= x.in[0].shape[sort.axis];
}

}  // namespace foothill
