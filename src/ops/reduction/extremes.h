#pragma once

#include "api/operator.h"

namespace foothill {

// out = the minimum or the maximum of self along `axes`. Both must have one dtype.
Status PlanExtreme(PlanBuilder& plan, const Reduction& extreme, Axes axes, const View& self,
                   const View& out);

}  // namespace foothill
