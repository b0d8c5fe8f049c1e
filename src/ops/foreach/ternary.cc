#include "ops/elementwise/ternary.h"
#include "aclnnop/aclnn_foreach_addcdiv_scalar_list.h"
#include "aclnnop/aclnn_foreach_addcdiv_scalar_v2.h"
#include "aclnnop/aclnn_foreach_addcmul_scalar_list.h"
#include "aclnnop/aclnn_foreach_addcmul_scalar_v2.h"
#include "aclnnop/aclnn_foreach_lerp_list.h"
#include "aclnnop/aclnn_foreach_lerp_scalar.h"
#include "ops/foreach/entries.h"

namespace foothill::elementwise {
namespace {

Status CheckOneForEach(const View& scalars, std::span<const View> x1) {
  if (x1.empty()) return {};  // ForEachEntry refuses that
  return CheckShape(scalars, Shape::Of({std::ssize(x1)}), "an element for each entry of x1");
}

}  // namespace

FOOTHILL_OPERATOR(aclnnForeachAddcmulScalarV2, InList(x1, kArithmeticTypes),
                  InList(x2, kArithmeticTypes), InList(x3, kArithmeticTypes), Scalar(scalar),
                  OutList(out, kArithmeticTypes)) {
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"x3", x3}, {"out", out}}, [&](size_t i) {
    return PlanAddcmul(plan, x1[i], x2[i], x3[i], scalar, out[i]);
  });
}

FOOTHILL_OPERATOR(aclnnForeachAddcmulScalarList, InList(x1, kArithmeticTypes),
                  InList(x2, kArithmeticTypes), InList(x3, kArithmeticTypes),
                  In(scalars, kNumberTypes), OutList(out, kArithmeticTypes)) {
  FOOTHILL_TRY(CheckOneForEach(scalars, x1));
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"x3", x3}, {"out", out}}, [&](size_t i) {
    return PlanAddcmul(plan, x1[i], x2[i], x3[i], scalars.At(0, i), out[i]);
  });
}

FOOTHILL_OPERATOR(aclnnForeachAddcdivScalarV2, InList(x1, kNumberTypes), InList(x2, kNumberTypes),
                  InList(x3, kNumberTypes), Scalar(scalar), OutList(out, kRealTypes)) {
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"x3", x3}, {"out", out}}, [&](size_t i) {
    return PlanAddcdiv(plan, x1[i], x2[i], x3[i], scalar, out[i]);
  });
}

FOOTHILL_OPERATOR(aclnnForeachAddcdivScalarList, InList(x1, kNumberTypes), InList(x2, kNumberTypes),
                  InList(x3, kNumberTypes), In(scalars, kNumberTypes), OutList(out, kRealTypes)) {
  FOOTHILL_TRY(CheckOneForEach(scalars, x1));
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"x3", x3}, {"out", out}}, [&](size_t i) {
    return PlanAddcdiv(plan, x1[i], x2[i], x3[i], scalars.At(0, i), out[i]);
  });
}

FOOTHILL_OPERATOR(aclnnForeachLerpList, InList(x1, kRealTypes), InList(x2, kRealTypes),
                  InList(weight, kRealTypes), OutList(out, kRealTypes)) {
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"weight", weight}, {"out", out}},
                      [&](size_t i) { return PlanLerp(plan, x1[i], x2[i], weight[i], out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachLerpScalar, InList(x1, kRealTypes), InList(x2, kRealTypes),
                  Scalar(weight), OutList(out, kRealTypes)) {
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"out", out}},
                      [&](size_t i) { return PlanLerp(plan, x1[i], x2[i], weight, out[i]); });
}

}  // namespace foothill::elementwise
