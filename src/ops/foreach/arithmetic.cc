#include "ops/elementwise/arithmetic.h"

#include "aclnnop/aclnn_foreach_add_list_v2.h"
#include "aclnnop/aclnn_foreach_add_scalar_v2.h"
#include "aclnnop/aclnn_foreach_addcmul_scalar_v2.h"
#include "aclnnop/aclnn_foreach_div_scalar_list.h"
#include "aclnnop/aclnn_foreach_lerp_scalar.h"
#include "aclnnop/aclnn_foreach_mul_scalar_v2.h"
#include "aclnnop/aclnn_foreach_sqrt.h"
#include "ops/elementwise/elementwise.h"
#include "ops/foreach/entries.h"

namespace foothill::elementwise {

FOOTHILL_OPERATOR(aclnnForeachAddListV2, InList(x1, kNumberTypes), InList(x2, kNumberTypes),
                  Scalar(alpha), OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"out", out}},
                      [&](size_t i) { return PlanSum(plan, 1, x1[i], x2[i], alpha, out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachAddScalarV2, InList(x, kNumberTypes), Scalar(scalar),
                  OutList(out, kNumberTypes)) {
  const ScalarArgument one = {Scalar::Integer(1), "alpha"};
  return ForEachEntry(plan, {{"x", x}, {"out", out}},
                      [&](size_t i) { return PlanShift(plan, 1, x[i], scalar, one, out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachMulScalarV2, InList(x, kNumberTypes), Scalar(scalar),
                  OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"out", out}},
                      [&](size_t i) { return PlanScale(plan, x[i], scalar, out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachDivScalarList, InList(x, kNumberTypes), Scalars(scalars),
                  OutList(out, kRealTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"scalars", scalars}, {"out", out}},
                      [&](size_t i) { return PlanScalarQuotient(plan, x[i], scalars[i], out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachAddcmulScalarV2, InList(x1, kArithmeticTypes),
                  InList(x2, kArithmeticTypes), InList(x3, kArithmeticTypes), Scalar(scalar),
                  OutList(out, kArithmeticTypes)) {
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"x3", x3}, {"out", out}}, [&](size_t i) {
    return PlanAddcmul(plan, x1[i], x2[i], x3[i], scalar, out[i]);
  });
}

FOOTHILL_OPERATOR(aclnnForeachLerpScalar, InList(x1, kRealTypes), InList(x2, kRealTypes),
                  Scalar(weight), OutList(out, kRealTypes)) {
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"out", out}}, [&](size_t i) {
    FOOTHILL_TRY(CheckSameDType(x2[i], x1[i]));
    Program p(x1[i].dtype, ComputeTypeOf(x1[i].dtype, {weight.real}));
    return plan.Map(p, Lerp(p.Load(x1[i]), p.Load(x2[i]), weight), out[i]);
  });
}

FOOTHILL_OPERATOR(aclnnForeachSqrt, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"out", out}},
                      [&](size_t i) { return MapToReal(plan, Opcode::kSqrt, x[i], out[i]); });
}

}  // namespace foothill::elementwise
