#pragma once

#include "base/scalar.h"
#include "plan/steps/operands.h"

namespace foothill {

// Sets element i of a 1-D output to start + i step: in integers if `start` is one, else in double.
struct Iota {
  Scalar start;
  Scalar step;
};

inline bool Fits(const Operands& x, const Iota& /*iota*/) { return x.Count(0, 1) && x.rank() == 1; }

}  // namespace foothill
