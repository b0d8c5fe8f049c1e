#include "aclnnop/aclnn_logsoftmax.h"
#include "aclnnop/aclnn_logsoftmax_backward.h"
#include "aclnnop/aclnn_softmax.h"
#include "aclnnop/aclnn_softmax_backward.h"
#include "api/operator.h"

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

FOOTHILL_OPERATOR(aclnnSoftmaxBackward, In(gradOutput, kRealTypes), In(output, kRealTypes),
                  Int(dim), Out(out, kRealTypes)) {
  return PlanSoftmaxBackward(plan, Softmax::Form::kBackward, gradOutput, output, dim, out);
}

FOOTHILL_OPERATOR(aclnnLogSoftmaxBackward, In(gradOutput, kRealTypes), In(output, kRealTypes),
                  Int(dim), Out(out, kRealTypes)) {
  return PlanSoftmaxBackward(plan, Softmax::Form::kLogBackward, gradOutput, output, dim, out);
}

}  // namespace foothill
