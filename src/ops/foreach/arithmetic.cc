#include "ops/elementwise/arithmetic.h"
#include "aclnnop/aclnn_foreach_add_list_v2.h"
#include "aclnnop/aclnn_foreach_add_scalar_list.h"
#include "aclnnop/aclnn_foreach_add_scalar_v2.h"
#include "aclnnop/aclnn_foreach_div_list.h"
#include "aclnnop/aclnn_foreach_div_scalar_list.h"
#include "aclnnop/aclnn_foreach_div_scalar_v2.h"
#include "aclnnop/aclnn_foreach_mul_list.h"
#include "aclnnop/aclnn_foreach_mul_scalar_list.h"
#include "aclnnop/aclnn_foreach_mul_scalar_v2.h"
#include "aclnnop/aclnn_foreach_pow_list.h"
#include "aclnnop/aclnn_foreach_pow_scalar_and_tensor.h"
#include "aclnnop/aclnn_foreach_pow_scalar_list.h"
#include "aclnnop/aclnn_foreach_pow_scalar_v2.h"
#include "aclnnop/aclnn_foreach_sub_list_v2.h"
#include "aclnnop/aclnn_foreach_sub_scalar_list.h"
#include "aclnnop/aclnn_foreach_sub_scalar_v2.h"
#include "ops/elementwise/powers.h"
#include "ops/foreach/entries.h"

namespace foothill::elementwise {

constexpr ScalarArgument kUnitAlpha = {Scalar::Integer(1), "alpha"};

FOOTHILL_OPERATOR(aclnnForeachAddListV2, InList(x1, kNumberTypes), InList(x2, kNumberTypes),
                  Scalar(alpha), OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"out", out}},
                      [&](size_t i) { return PlanSum(plan, 1, x1[i], x2[i], alpha, out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachAddScalarV2, InList(x, kNumberTypes), Scalar(scalar),
                  OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"out", out}}, [&](size_t i) {
    return PlanShift(plan, 1, x[i], scalar, kUnitAlpha, out[i]);
  });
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

FOOTHILL_OPERATOR(aclnnForeachAddScalarList, InList(x, kNumberTypes), Scalars(scalars),
                  OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"scalars", scalars}, {"out", out}}, [&](size_t i) {
    return PlanShift(plan, 1, x[i], scalars[i], kUnitAlpha, out[i]);
  });
}

FOOTHILL_OPERATOR(aclnnForeachSubListV2, InList(x1, kArithmeticTypes), InList(x2, kArithmeticTypes),
                  Scalar(alpha), OutList(out, kArithmeticTypes)) {
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"out", out}},
                      [&](size_t i) { return PlanSum(plan, -1, x1[i], x2[i], alpha, out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachSubScalarV2, InList(x, kArithmeticTypes), Scalar(scalar),
                  OutList(out, kArithmeticTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"out", out}}, [&](size_t i) {
    return PlanShift(plan, -1, x[i], scalar, kUnitAlpha, out[i]);
  });
}

FOOTHILL_OPERATOR(aclnnForeachSubScalarList, InList(x, kArithmeticTypes), Scalars(scalars),
                  OutList(out, kArithmeticTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"scalars", scalars}, {"out", out}}, [&](size_t i) {
    return PlanShift(plan, -1, x[i], scalars[i], kUnitAlpha, out[i]);
  });
}

FOOTHILL_OPERATOR(aclnnForeachMulList, InList(x1, kNumberTypes), InList(x2, kNumberTypes),
                  OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"out", out}},
                      [&](size_t i) { return PlanProduct(plan, x1[i], x2[i], out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachMulScalarList, InList(x, kNumberTypes), Scalars(scalars),
                  OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"scalars", scalars}, {"out", out}},
                      [&](size_t i) { return PlanScale(plan, x[i], scalars[i], out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachDivList, InList(x1, kNumberTypes), InList(x2, kNumberTypes),
                  OutList(out, kRealTypes)) {
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"out", out}},
                      [&](size_t i) { return PlanQuotient(plan, x1[i], x2[i], out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachDivScalarV2, InList(x, kNumberTypes), Scalar(scalar),
                  OutList(out, kRealTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"out", out}},
                      [&](size_t i) { return PlanScalarQuotient(plan, x[i], scalar, out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachPowList, InList(x1, kNumberTypes), InList(x2, kNumberTypes),
                  OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"out", out}},
                      [&](size_t i) { return PlanPower(plan, x1[i], x2[i], out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachPowScalarV2, InList(x, kNumberTypes), Scalar(scalar),
                  OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"out", out}},
                      [&](size_t i) { return PlanPower(plan, x[i], scalar, out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachPowScalarList, InList(x, kNumberTypes), Scalars(scalars),
                  OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"scalars", scalars}, {"out", out}},
                      [&](size_t i) { return PlanPower(plan, x[i], scalars[i], out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachPowScalarAndTensor, Scalar(scalar), InList(x, kNumberTypes),
                  OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"out", out}},
                      [&](size_t i) { return PlanPower(plan, scalar, x[i], out[i]); });
}

}  // namespace foothill::elementwise
