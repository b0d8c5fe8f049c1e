#pragma once

#include "ops/elementwise/pairs.h"

namespace foothill::elementwise {

// out = base to the power of exponent, which the operators on lists share. `out` may be `base`.
Status PlanPower(PlanBuilder& plan, const Operand& base, const Operand& exponent, const View& out);

}  // namespace foothill::elementwise
