#include "aclnnop/aclnn_mse_loss.h"
#include "api/operator.h"

namespace foothill {

FOOTHILL_OPERATOR(aclnnMseLoss, In(self, kRealTypes), In(target, kRealTypes), Int(reduction, 0, 2),
                  Out(out, kRealTypes)) {
  Program p(ResultType(self, target));
  const Value error = p.Load(self) - p.Load(target);
  if (reduction == 0) return plan.Map(p, error * error, out);
  return plan.Reduce(reduction == 1 ? Reduction::Mean() : Reduction::Sum(), kAllAxes, p,
                     error * error, out);
}

}  // namespace foothill
