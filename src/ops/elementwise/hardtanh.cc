#include "aclnnop/aclnn_hardtanh_backward.h"
#include "api/operator.h"

namespace foothill {

FOOTHILL_OPERATOR(aclnnHardtanhBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Scalar(minVal), Scalar(maxVal), Out(gradInput, kRealTypes)) {
  Program p(ResultType(gradOutput, self));
  const Value x = p.Load(self);
  return plan.Map(p, Where((x > minVal) & (x < maxVal), p.Load(gradOutput), 0), gradInput);
}

}  // namespace foothill
