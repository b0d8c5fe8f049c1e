#pragma once

#include "plan/steps/operands.h"

namespace foothill {

// No planner adds this step yet.
struct AttentionBackward {};

inline bool Fits(const Operands& /*x*/, const AttentionBackward& /*kind*/) { return false; }

}  // namespace foothill
