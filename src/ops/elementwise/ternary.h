#pragma once

#include "ops/elementwise/pairs.h"

// The planners of three operands, which the operators on lists share. `out` may be `self`.
namespace foothill::elementwise {

// In these two, a `value` that is a tensor has rank 0, takes no part in the promotion, and is for
// operands that are not complex.

// out = self + value * first * second. An integer result truncates the value.
Status PlanAddcmul(PlanBuilder& plan, const View& self, const View& first, const View& second,
                   const Operand& value, const View& out);
// out = self + value * first / second, where those two are not both integers.
Status PlanAddcdiv(PlanBuilder& plan, const View& self, const View& first, const View& second,
                   const Operand& value, const View& out);

// out = self + weight * (end - self). The tensors have one dtype, but for a weight of rank 0.
Status PlanLerp(PlanBuilder& plan, const View& self, const View& end, const Operand& weight,
                const View& out);

}  // namespace foothill::elementwise
