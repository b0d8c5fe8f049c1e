#include "aclnnop/aclnn_foreach_maximum_list.h"
#include "aclnnop/aclnn_foreach_maximum_scalar_list.h"
#include "aclnnop/aclnn_foreach_maximum_scalar_v2.h"
#include "aclnnop/aclnn_foreach_minimum_list.h"
#include "aclnnop/aclnn_foreach_minimum_scalar_list.h"
#include "aclnnop/aclnn_foreach_minimum_scalar_v2.h"
#include "ops/elementwise/clamp.h"
#include "ops/foreach/entries.h"

namespace foothill::elementwise {

FOOTHILL_OPERATOR(aclnnForeachMaximumList, InList(x1, kNumberTypes), InList(x2, kNumberTypes),
                  OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"out", out}}, [&](size_t i) {
    return PlanExtreme(plan, Opcode::kMaximum, x1[i], x2[i], out[i]);
  });
}

FOOTHILL_OPERATOR(aclnnForeachMaximumScalarV2, InList(x, kNumberTypes), Scalar(scalar),
                  OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"out", out}},
                      [&](size_t i) { return PlanClamp(plan, x[i], scalar, {}, out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachMaximumScalarList, InList(x, kNumberTypes), Scalars(scalars),
                  OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"scalars", scalars}, {"out", out}},
                      [&](size_t i) { return PlanClamp(plan, x[i], scalars[i], {}, out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachMinimumList, InList(x1, kNumberTypes), InList(x2, kNumberTypes),
                  OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x1", x1}, {"x2", x2}, {"out", out}}, [&](size_t i) {
    return PlanExtreme(plan, Opcode::kMinimum, x1[i], x2[i], out[i]);
  });
}

FOOTHILL_OPERATOR(aclnnForeachMinimumScalarV2, InList(x, kNumberTypes), Scalar(scalar),
                  OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"out", out}},
                      [&](size_t i) { return PlanClamp(plan, x[i], {}, scalar, out[i]); });
}

FOOTHILL_OPERATOR(aclnnForeachMinimumScalarList, InList(x, kNumberTypes), Scalars(scalars),
                  OutList(out, kNumberTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"scalars", scalars}, {"out", out}},
                      [&](size_t i) { return PlanClamp(plan, x[i], {}, scalars[i], out[i]); });
}

}  // namespace foothill::elementwise
