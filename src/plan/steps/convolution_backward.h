#pragma once

#include "plan/steps/operands.h"

namespace foothill {

// No planner adds this step yet.
struct ConvolutionBackward {};

inline bool Fits(const Operands& /*x*/, const ConvolutionBackward& /*kind*/) { return false; }

}  // namespace foothill
