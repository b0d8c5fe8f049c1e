#pragma once

#include "plan/complex.h"

namespace foothill {

// out = a b, for the operands of a Matmul step. `out` is complex, and the factors need not be.
Status AddComplexProduct(PlanBuilder& plan, const View& a, const View& b, const View& out);

}  // namespace foothill
