// The gradients of the activation functions.

#include "aclnnop/aclnn_gelu_backward.h"
#include "aclnnop/aclnn_hardtanh_backward.h"
#include "aclnnop/aclnn_silu_backward.h"
#include "aclnnop/aclnn_tanh_backward.h"
#include "aclnnop/aclnn_threshold_backward.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/interval.h"

namespace foothill::elementwise {
namespace {

Status PlanGradient(PlanBuilder& plan, Opcode opcode, const View& dy, const View& x,
                    const View& dx) {
  Program p(ResultType(dy, x));
  return plan.Map(p, Apply(opcode, {p.Load(x), p.Load(dy)}), dx);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnGeluBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Out(gradInput, kRealTypes)) {
  return PlanGradient(plan, Opcode::kGeluGrad, gradOutput, self, gradInput);
}

FOOTHILL_OPERATOR(aclnnSiluBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Out(gradInput, kRealTypes)) {
  return PlanGradient(plan, Opcode::kSiluGrad, gradOutput, self, gradInput);
}

FOOTHILL_OPERATOR(aclnnTanhBackward, In(gradOutput, kRealTypes), In(output, kRealTypes),
                  Out(gradInput, kRealTypes)) {
  return PlanGradient(plan, Opcode::kTanhGrad, gradOutput, output, gradInput);
}

FOOTHILL_OPERATOR(aclnnHardtanhBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Scalar(minVal), Scalar(maxVal), Out(gradInput, kRealTypes)) {
  const DType result = ResultType(gradOutput, self);
  const Interval passing = OpenInterval(minVal, maxVal, result);
  Program p(result);
  return plan.Map(p, WhereIn(p.Load(self), passing, p.Load(gradOutput)), gradInput);
}

FOOTHILL_OPERATOR(aclnnThresholdBackward, In(gradOutput, kArithmeticTypes),
                  In(self, kArithmeticTypes), Scalar(threshold), Out(gradInput, kArithmeticTypes)) {
  const DType result = ResultType(gradOutput, self);
  ScalarArgument limit = threshold;
  View x = self;
  if (kIntegerTypes.Contains(result)) {
    FOOTHILL_TRY(ConvertScalar(result, &limit));
    FOOTHILL_TRY(ConvertInput(plan, result, &x));
  }
  const Interval passing = IntervalOf(Relation::kLessEqual, limit, result).Complement();
  Program p(result);
  return plan.Map(p, WhereIn(p.Load(x), passing, p.Load(gradOutput)), gradInput);
}

}  // namespace foothill::elementwise
