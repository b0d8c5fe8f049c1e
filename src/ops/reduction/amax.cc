#include "aclnnop/aclnn_amax.h"
#include "api/operator.h"

namespace foothill {

FOOTHILL_OPERATOR(aclnnAmax, In(self, kNumberTypes), Ints(dim), Bool(keepDim),
                  Out(out, kNumberTypes)) {
  Axes axes = {.keep = keepDim};
  FOOTHILL_TRY(ResolveAxes(dim, self, &axes.bits));
  FOOTHILL_TRY(CheckSameDType(out, self));
  Program p(self.dtype, ReduceTypeOf(self.dtype));
  return plan.Reduce(Reduction::Max(), axes, p, p.Load(self), out);
}

}  // namespace foothill
