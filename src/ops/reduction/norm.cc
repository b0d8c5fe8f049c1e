#include <cmath>

#include "aclnnop/aclnn_norm.h"
#include "api/operator.h"

namespace foothill {

FOOTHILL_OPERATOR(aclnnNorm, In(self, kRealTypes), Scalar(p), Ints(dims), Bool(keepDim),
                  Out(out, kRealTypes)) {
  Axes axes = {.keep = keepDim};
  FOOTHILL_TRY(ResolveAxes(dims, self, &axes.bits));
  if (std::isnan(p.real)) return Invalid("p is NaN; expected a number");
  for (int axis = 0; axis < self.shape.rank && (p.real < 0 || std::isinf(p.real)); ++axis) {
    if ((axes.bits >> axis & 1) == 0 || self.shape[axis] > 0) continue;
    return Invalid("p is ", p.real, "; expected a finite value of 0 or more, since self has shape ",
                   self.shape, " and no elements along dims");
  }
  Program program(PromoteTypes(self.dtype, out.dtype));
  return plan.Reduce(Reduction::Norm(p.real), axes, program, program.Load(self), out);
}

}  // namespace foothill
