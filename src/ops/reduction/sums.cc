#include "aclnnop/aclnn_cumsum.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_reduce_sum.h"
#include "api/operator.h"
#include "ops/reduction/dtype_argument.h"

namespace foothill {

FOOTHILL_OPERATOR(aclnnReduceSum, In(self, kNumberTypes), Ints(dims), Bool(keepDims), Type(dtype),
                  Out(out, kNumberTypes)) {
  Axes axes = {.keep = keepDims};
  FOOTHILL_TRY(ResolveAxes(dims, self, &axes.bits));
  View input;
  FOOTHILL_TRY(ConvertToOutType(plan, dtype, self, out, &input));
  Program p(dtype, ReduceTypeOf(dtype));
  return plan.Reduce(Reduction::Sum(), axes, p, p.Load(input), out);
}

FOOTHILL_OPERATOR(aclnnMean, In(self, kNumberTypes), Ints(dims), Bool(keepDim), Type(dtype),
                  Out(out, kRealTypes)) {
  Axes axes = {.keep = keepDim};
  FOOTHILL_TRY(ResolveAxes(dims, self, &axes.bits));
  FOOTHILL_TRY(CheckOutType(dtype, out));
  // An element may overflow out's dtype although the mean does not.
  Program p(PromoteTypes(self.dtype, dtype));
  return plan.Reduce(Reduction::Mean(), axes, p, p.Load(self), out);
}

FOOTHILL_CPU_OPERATOR(aclnnCumsum, In(self, kNumberTypes), Int(dim), Type(dtype),
                      Out(out, kArithmeticTypes)) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  FOOTHILL_TRY(CheckSameShape(out, self));
  View input;
  FOOTHILL_TRY(ConvertToOutType(plan, dtype, self, out, &input));
  plan.Add(Scan{axis, ReduceTypeOf(dtype)}, {input.AtLeast1D()}, {out.AtLeast1D()});
  return {};
}

}  // namespace foothill
