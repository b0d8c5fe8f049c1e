#pragma once

#include "plan/steps/operands.h"

namespace foothill {

// Gives the positions that sort each slice along an axis. NaN is greatest, -0 equals +0, and ties
// keep their order.
struct Sort {
  int axis = 0;
  bool descending = false;
};

inline bool Fits(const Operands& x, const Sort& sort) {
  return x.Count(1, 1) && x.OneShape() && x.HasAxis(sort.axis);
}

}  // namespace foothill
