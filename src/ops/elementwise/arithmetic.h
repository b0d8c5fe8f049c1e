#pragma once

#include "api/operator.h"

// The planners of arithmetic, which the operators on lists share. `out` may be `self`.
namespace foothill::elementwise {

// Any argument of the sums, products and quotients may be complex.

// out = self + sign * alpha * other, where sign is 1 or -1.
Status PlanSum(PlanBuilder& plan, int sign, const View& self, const View& other,
               const ScalarArgument& alpha, const View& out);
Status PlanShift(PlanBuilder& plan, int sign, const View& self, const ScalarArgument& other,
                 const ScalarArgument& alpha, const View& out);

// out = self * other
Status PlanProduct(PlanBuilder& plan, const View& self, const View& other, const View& out);
Status PlanScale(PlanBuilder& plan, const View& self, const ScalarArgument& other, const View& out);

// out = self / other, without rounding to an integer.
Status PlanQuotient(PlanBuilder& plan, const View& self, const View& other, const View& out);
Status PlanScalarQuotient(PlanBuilder& plan, const View& self, const ScalarArgument& other,
                          const View& out);

}  // namespace foothill::elementwise
