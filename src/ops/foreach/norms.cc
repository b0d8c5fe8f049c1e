#include "aclnnop/aclnn_foreach_norm.h"
#include "ops/foreach/entries.h"
#include "ops/reduction/norm.h"

namespace foothill {

FOOTHILL_OPERATOR(aclnnForeachNorm, InList(x, kRealTypes), Scalar(p), OutList(out, kRealTypes)) {
  return ForEachEntry(plan, {{"x", x}, {"out", out}}, [&](size_t i) {
    FOOTHILL_TRY(CheckNormType(out[i].name, out[i].dtype, x[i]));
    return PlanNorm(plan, x[i], p, kAllAxes, out[i]);
  });
}

}  // namespace foothill
