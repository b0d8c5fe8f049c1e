#pragma once

#include "plan/steps/operands.h"

namespace foothill {

// No planner adds this step yet.
struct PoolBackward {};

inline bool Fits(const Operands& /*x*/, const PoolBackward& /*kind*/) { return false; }

}  // namespace foothill
