#include <cmath>

#include "aclnnop/aclnn_logsoftmax.h"
#include "aclnnop/aclnn_logsoftmax_backward.h"
#include "aclnnop/aclnn_scaled_masked_softmax.h"
#include "aclnnop/aclnn_softmax.h"
#include "aclnnop/aclnn_softmax_backward.h"
#include "api/operator.h"
#include "plan/functions.h"
#include "plan/widest_argument_type.h"

namespace foothill {
namespace {

Status PlanSoftmax(PlanBuilder& plan, Softmax::Form form, const View& self, int64_t dim,
                   const View& out) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  FOOTHILL_TRY(CheckSameShape(out, self));
  plan.Add(Softmax{form, axis}, {self.AtLeast1D()}, {out.AtLeast1D()});
  return {};
}

Status PlanSoftmaxBackward(PlanBuilder& plan, Softmax::Form form, const View& gradient,
                           const View& output, int64_t dim, const View& out) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, gradient, &axis));
  FOOTHILL_TRY(CheckSameShape(output, gradient));
  FOOTHILL_TRY(CheckSameShape(out, gradient));
  plan.Add(Softmax{form, axis}, {gradient.AtLeast1D(), output.AtLeast1D()}, {out.AtLeast1D()});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnSoftmax, In(self, kRealTypes), Int(dim), Out(out, kRealTypes)) {
  return PlanSoftmax(plan, Softmax::Form::kForward, self, dim, out);
}

FOOTHILL_OPERATOR(aclnnLogSoftmax, In(self, kRealTypes), Int(dim), Out(out, kRealTypes)) {
  return PlanSoftmax(plan, Softmax::Form::kLogForward, self, dim, out);
}

FOOTHILL_OPERATOR(aclnnScaledMaskedSoftmax, In(x, kRealTypes), In(mask, DTypeSet{DType::kBool}),
                  Real(scale), Unsupported(fixedTriuMask, "a fixed triangular mask"),
                  Out(out, kRealTypes)) {
  FOOTHILL_TRY(CheckBroadcastsTo(mask, x));
  FOOTHILL_TRY(CheckSameShape(out, x));
  // The logits pass through `out` if that does not round them.
  const DType type = scale == 1 ? PromoteTypes(x.dtype, out.dtype) : WidestArgumentType(plan);
  View logits = out;
  if (out.dtype != type) FOOTHILL_TRY(plan.AddTemporary(x.name, type, x.shape, &logits));
  Program p(type);
  const Value scaled = ScaledBy(scale, p.Load(x));
  FOOTHILL_TRY(plan.Map(p, Where(p.Load(mask, DType::kBool), -HUGE_VAL, scaled), logits));
  return PlanSoftmax(plan, Softmax::Form::kForward, logits, -1, out);
}

FOOTHILL_OPERATOR(aclnnSoftmaxBackward, In(gradOutput, kRealTypes), In(output, kRealTypes),
                  Int(dim), Out(out, kRealTypes)) {
  return PlanSoftmaxBackward(plan, Softmax::Form::kBackward, gradOutput, output, dim, out);
}

FOOTHILL_OPERATOR(aclnnLogSoftmaxBackward, In(gradOutput, kRealTypes), In(output, kRealTypes),
                  Int(dim), Out(out, kRealTypes)) {
  return PlanSoftmaxBackward(plan, Softmax::Form::kLogBackward, gradOutput, output, dim, out);
}

}  // namespace foothill
