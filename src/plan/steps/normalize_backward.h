#pragma once

#include "plan/steps/operands.h"

namespace foothill {

// No planner adds this step yet.
struct NormalizeBackward {};

inline bool Fits(const Operands& /*x*/, const NormalizeBackward& /*kind*/) { return false; }

}  // namespace foothill
