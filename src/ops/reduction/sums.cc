#include "aclnnop/aclnn_cumsum.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_reduce_sum.h"
#include "api/operator.h"

namespace foothill {
namespace {

Status CheckOutType(DType dtype, const View& out) {
  if (dtype == out.dtype) return {};
  return Invalid("dtype is ", dtype, "; expected ", out.dtype, ", the dtype of out");
}

// Gives self as a step must read it to see elements of `dtype`. The step's own conversion will do,
// unless it skips a rounding to 16 bits or to BOOL.
Status ConvertTo(PlanBuilder& plan, DType dtype, const View& self, View* input) {
  *input = self;
  constexpr DTypeSet kNarrow = {DType::kFloat16, DType::kBFloat16, DType::kBool};
  return self.dtype != dtype && kNarrow.Contains(dtype) ? plan.AddCopy(self, dtype, input)
                                                        : Status();
}

}  // namespace

FOOTHILL_OPERATOR(aclnnReduceSum, In(self, kNumberTypes), Ints(dims), Bool(keepDims), Type(dtype),
                  Out(out, kNumberTypes)) {
  Axes axes = {.keep = keepDims};
  FOOTHILL_TRY(ResolveAxes(dims, self, &axes.bits));
  FOOTHILL_TRY(CheckOutType(dtype, out));
  View input;
  FOOTHILL_TRY(ConvertTo(plan, dtype, self, &input));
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
  FOOTHILL_TRY(CheckOutType(dtype, out));
  View input;
  FOOTHILL_TRY(ConvertTo(plan, dtype, self, &input));
  plan.Add(Scan{axis, ReduceTypeOf(dtype)}, {input.AtLeast1D()}, {out.AtLeast1D()});
  return {};
}

}  // namespace foothill
