#pragma once

#include "api/operator.h"

namespace foothill {

// out = the `power`-norm of self along `axes`, computed in the wider of their dtypes.
Status PlanNorm(PlanBuilder& plan, const View& self, const ScalarArgument& power, Axes axes,
                const View& out);

// Checks that `dtype`, which the argument `name` gives to a norm, holds every element of self.
Status CheckNormType(const char* name, DType dtype, const View& self);

}  // namespace foothill
