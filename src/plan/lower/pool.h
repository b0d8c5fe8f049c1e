#pragma once

#include "base/status.h"
#include "plan/builder.h"

namespace foothill {

// Gives a plane of this floating-point dtype, with what the average of each window counts. `input`
// and `pooled` are the shapes of the step's operands.
Status AddWindowCounts(PlanBuilder& plan, const Pool& pool, const Shape& input, const Shape& pooled,
                       DType dtype, View* counts);

}  // namespace foothill
