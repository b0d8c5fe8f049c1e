// The gradients of the activation functions.

#include <string_view>

#include "aclnnop/aclnn_elu_backward.h"
#include "aclnnop/aclnn_fast_gelu_backward.h"
#include "aclnnop/aclnn_gelu_backward.h"
#include "aclnnop/aclnn_gelu_backward_v2.h"
#include "aclnnop/aclnn_hardshrink_backward.h"
#include "aclnnop/aclnn_hardsigmoid_backward.h"
#include "aclnnop/aclnn_hardswish_backward.h"
#include "aclnnop/aclnn_hardswish_backward_v2.h"
#include "aclnnop/aclnn_hardtanh_backward.h"
#include "aclnnop/aclnn_leaky_relu_backward.h"
#include "aclnnop/aclnn_logsigmoid_backward.h"
#include "aclnnop/aclnn_mish_backward.h"
#include "aclnnop/aclnn_sigmoid_backward.h"
#include "aclnnop/aclnn_silu_backward.h"
#include "aclnnop/aclnn_softplus_backward.h"
#include "aclnnop/aclnn_softshrink_backward.h"
#include "aclnnop/aclnn_tanh_backward.h"
#include "aclnnop/aclnn_threshold_backward.h"
#include "ops/activation/activation.h"
#include "ops/elementwise/elementwise.h"
#include "plan/functions.h"

namespace foothill::activation {
namespace {

using elementwise::Interval;
using elementwise::OpenInterval;
using elementwise::Relation;

Status PlanGradient(PlanBuilder& plan, Opcode opcode, const View& dy, const View& x,
                    const View& dx) {
  Program p(ResultType(dy, x));
  return plan.Map(p, Apply(opcode, {p.Load(x), p.Load(dy)}), dx);
}

// dx = dy conj((1 - y) (shift + y)), which is the gradient of tanh for 1 and of the sigmoid for 0.
Status PlanComplexGradient(PlanBuilder& plan, int shift, const View& dy, const View& y,
                           const View& dx) {
  ComplexProgram p({dy, y}, dx);
  const Complex z = p.Load(y);
  const Complex slope =
      (p.Constant(Scalar::Integer(1)) - z) * (p.Constant(Scalar::Integer(shift)) + z);
  return p.Map(plan, p.Load(dy) * Conjugate(slope));
}

Status PlanShrinkGradient(PlanBuilder& plan, const View& dy, const View& x, const Scalar& lambd,
                          const View& dx) {
  const DType result = ResultType(dy, x);
  Program p(result);
  return plan.Map(p, WhereIn(p.Load(x), BeyondLambda(lambd, result), p.Load(dy)), dx);
}

// A result tells the sign of its input only if the slope is not negative.
Status CheckSlope(const ScalarArgument& slope, bool is_result) {
  if (!is_result || !(slope.real < 0)) return {};
  return Invalid(slope.name, " is ", slope.real,
                 "; expected at least 0, since the gradient is taken from the result");
}

// `slope`, or the constant `beyond` where x is above the limit.
Value UpTo(const Program& p, const Value& x, double limit, const Value& slope, double beyond) {
  const Interval above = IntervalOf(Relation::kGreater, Scalar::Real(limit), p.TypeOf(x));
  return WhereIn(x, above.Complement(), slope, Scalar::Real(beyond));
}

}  // namespace

FOOTHILL_OPERATOR(aclnnGeluBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Out(gradInput, kRealTypes)) {
  return PlanGradient(plan, Opcode::kGeluGrad, gradOutput, self, gradInput);
}

FOOTHILL_OPERATOR(aclnnGeluBackwardV2, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Text(approximate), Out(gradInput, kRealTypes)) {
  const std::string_view form = approximate;
  if (form != "none" && form != "tanh")
    return Invalid("approximate is \"", approximate, "\"; expected \"none\" or \"tanh\"");
  return PlanGradient(plan, form == "none" ? Opcode::kGeluGrad : Opcode::kTanhGeluGrad, gradOutput,
                      self, gradInput);
}

FOOTHILL_OPERATOR(aclnnSiluBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Out(gradInput, kRealTypes)) {
  return PlanGradient(plan, Opcode::kSiluGrad, gradOutput, self, gradInput);
}

FOOTHILL_OPERATOR(aclnnFastGeluBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Out(gradInput, kRealTypes)) {
  Program p(ResultType(gradOutput, self));
  const Value z = ScaledBy(kFastGeluScale, p.Load(self));
  // The product must not overflow, for an infinite input has the slope NaN.
  const Value finite = Apply(Opcode::kClamp, {z}, {Scalar::Integer(-1000), Scalar::Integer(1000)});
  return plan.Map(p, Apply(Opcode::kSiluGrad, {finite, p.Load(gradOutput)}), gradInput);
}

FOOTHILL_OPERATOR(aclnnMishBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Out(gradInput, kRealTypes)) {
  return PlanGradient(plan, Opcode::kMishGrad, gradOutput, self, gradInput);
}

FOOTHILL_OPERATOR(aclnnHardswishBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Out(gradInput, kRealTypes)) {
  return PlanGradient(plan, Opcode::kHardswishGrad, gradOutput, self, gradInput);
}

FOOTHILL_OPERATOR(aclnnHardswishBackwardV2, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Out(gradInput, kRealTypes)) {
  return PlanGradient(plan, Opcode::kHardswishGrad, gradOutput, self, gradInput);
}

FOOTHILL_OPERATOR(aclnnTanhBackward, In(gradOutput, kRealTypes | kComplexTypes),
                  In(output, kRealTypes | kComplexTypes),
                  Out(gradInput, kRealTypes | kComplexTypes)) {
  if (AnyComplex(gradOutput, output))
    return PlanComplexGradient(plan, 1, gradOutput, output, gradInput);
  return PlanGradient(plan, Opcode::kTanhGrad, gradOutput, output, gradInput);
}

FOOTHILL_OPERATOR(aclnnSigmoidBackward, In(gradOutput, kRealTypes | kComplexTypes),
                  In(output, kRealTypes | kComplexTypes),
                  Out(gradInput, kRealTypes | kComplexTypes)) {
  if (AnyComplex(gradOutput, output))
    return PlanComplexGradient(plan, 0, gradOutput, output, gradInput);
  return PlanGradient(plan, Opcode::kSigmoidGrad, gradOutput, output, gradInput);
}

FOOTHILL_OPERATOR(aclnnLogSigmoidBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  In(buffer, kRealTypes, kOptional), Out(gradInput, kRealTypes)) {
  Program p(ResultType(gradOutput, self));
  return plan.Map(p, Glu(p.Load(self), p.Load(gradOutput), -1), gradInput);
}

FOOTHILL_OPERATOR(aclnnSoftplusBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Scalar(beta), Scalar(threshold), Out(gradInput, kRealTypes)) {
  const DType result = ResultType(gradOutput, self);
  Program p(result, ComputeTypeOf(result, {beta.real}));
  const Value z = ScaledBy(beta.real, p.Load(self));
  return plan.Map(p, UpTo(p, z, threshold.real, Sigmoid(z), 1) * p.Load(gradOutput), gradInput);
}

FOOTHILL_OPERATOR(aclnnEluBackward, In(gradOutput, kRealTypes), Scalar(alpha), Scalar(scale),
                  Scalar(inputScale), Bool(isResult), In(selfOrResult, kRealTypes),
                  Out(gradInput, kRealTypes)) {
  FOOTHILL_TRY(CheckSlope(alpha, isResult));
  const double depth = alpha.real * scale.real;
  const double inner = inputScale.real;
  const DType result = ResultType(gradOutput, selfOrResult);
  Program p(result, ComputeTypeOf(result, {scale.real, depth, inner, inner * depth}));
  const Value x = p.Load(selfOrResult);
  const Value dy = p.Load(gradOutput);
  if (isResult) {
    return plan.Map(p, Apply(Opcode::kEluGrad, {x, dy}, {scale, Scalar::Real(depth), inputScale}),
                    gradInput);
  }
  const Value slope = ScaledBy(inner * depth, Exp(ScaledBy(inner, x)));
  return plan.Map(p, UpTo(p, x, 0, slope, scale.real) * dy, gradInput);
}

FOOTHILL_OPERATOR(aclnnLeakyReluBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Scalar(negativeSlope), Bool(selfIsResult), Out(gradInput, kRealTypes)) {
  FOOTHILL_TRY(CheckSlope(negativeSlope, selfIsResult));
  const DType result = ResultType(gradOutput, self);
  Program p(result, ComputeTypeOf(result, {negativeSlope.real}));
  return plan.Map(p, Apply(Opcode::kLeakyGrad, {p.Load(self), p.Load(gradOutput), negativeSlope}),
                  gradInput);
}

FOOTHILL_OPERATOR(aclnnHardshrinkBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Scalar(lambd), Out(gradInput, kRealTypes)) {
  return PlanShrinkGradient(plan, gradOutput, self, lambd, gradInput);
}

FOOTHILL_OPERATOR(aclnnSoftshrinkBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Scalar(lambd), Out(gradInput, kRealTypes)) {
  return PlanShrinkGradient(plan, gradOutput, self, lambd, gradInput);
}

FOOTHILL_OPERATOR(aclnnHardsigmoidBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  Out(gradInput, kRealTypes)) {
  const DType result = ResultType(gradOutput, self);
  const Interval passing = OpenInterval(Scalar::Integer(-3), Scalar::Integer(3), result);
  Program p(result);
  return plan.Map(p, WhereIn(p.Load(self), passing, ScaledBy(1.0 / 6, p.Load(gradOutput))),
                  gradInput);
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
    FOOTHILL_TRY(elementwise::ConvertScalar(result, &limit));
    FOOTHILL_TRY(elementwise::ConvertInput(plan, result, &x));
  }
  const Interval passing = IntervalOf(Relation::kLessEqual, limit, result).Complement();
  Program p(result);
  return plan.Map(p, WhereIn(p.Load(x), passing, p.Load(gradOutput)), gradInput);
}

}  // namespace foothill::activation
