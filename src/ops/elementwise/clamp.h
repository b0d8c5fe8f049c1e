#pragma once

#include "api/operator.h"

// The planners that bound elements, which the operators on lists share. `out` may be `self`.
namespace foothill::elementwise {

// One of the bounds may be left out.
Status PlanClamp(PlanBuilder& plan, const View& self, ScalarArgument low, ScalarArgument high,
                 const View& out);

// For Opcode::kMinimum or kMaximum.
Status PlanExtreme(PlanBuilder& plan, Opcode opcode, const View& self, const View& other,
                   const View& out);

}  // namespace foothill::elementwise
