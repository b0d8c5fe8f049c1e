#pragma once

#include "base/scalar.h"
#include "plan/steps/operands.h"

namespace foothill {

// Sets every element of the output, converting the value as Copy does. It has no input.
struct Fill {
  Scalar value;
};

inline bool Fits(const Operands& x, const Fill& /*fill*/) { return x.Count(0, 1); }

}  // namespace foothill
