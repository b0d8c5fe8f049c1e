#pragma once

#include "ops/elementwise/interval.h"
#include "ops/elementwise/pairs.h"

namespace foothill::elementwise {

// out = 1 where `self relation other` holds, and 0 elsewhere. Complex numbers have no order.
Status PlanComparison(PlanBuilder& plan, Relation relation, const View& self, const Operand& other,
                      const View& out);

}  // namespace foothill::elementwise
