// Elementary functions of two variables.

#include <numbers>

#include "aclnnop/aclnn_atan2.h"
#include "aclnnop/aclnn_logaddexp.h"
#include "aclnnop/aclnn_logaddexp2.h"
#include "aclnnop/aclnn_polar.h"
#include "aclnnop/aclnn_x_log_y_scalar_other.h"
#include "aclnnop/aclnn_x_log_y_scalar_self.h"
#include "aclnnop/aclnn_x_log_y_tensor.h"
#include "ops/elementwise/pairs.h"
#include "plan/functions.h"

namespace foothill::elementwise {
namespace {

Status PlanAtan2(PlanBuilder& plan, const View& self, const View& other, const View& out) {
  Program p(RealResultFor(out, ResultType(self, other)));
  return plan.Map(p, Atan2(p.Load(self), p.Load(other)), out);
}

Status PlanXLogY(PlanBuilder& plan, const Operand& self, const Operand& other, const View& out) {
  const DType result = RealResultFor(out, ResultOfPair(self, other, out));
  const ScalarArgument* scalar = self.scalar != nullptr ? self.scalar : other.scalar;
  Program p(result, ComputeTypeOf(result, {scalar != nullptr ? scalar->real : 0}));
  const Value x = LoadOperand(p, self);
  const Value y = LoadOperand(p, other);
  const Value vanishes = (x == 0) & (y == y);  // NOLINT(misc-redundant-expression)
  return plan.Map(p, Where(vanishes, 0, x * Log(y)), out);
}

// The logarithm of the sum of two powers, whose base has the natural logarithm `log_of_base`.
Status PlanLogAddExp(PlanBuilder& plan, double log_of_base, const View& self, const View& other,
                     const View& out) {
  const DType result = ResultType(self, other);
  if (!kRealTypes.Contains(result)) {
    return Invalid("self has dtype ", self.dtype, " and other has dtype ", other.dtype,
                   "; expected a floating-point dtype for one of them");
  }
  Program p(result);
  const Value a = p.Load(self);
  const Value b = p.Load(other);
  // Equal infinities have no difference.
  const Value gap = Where(a == b, 0, Abs(a - b));
  const Value rest = Log1p(Exp(gap * -log_of_base));
  return plan.Map(p, Apply(Opcode::kAdd, {Maximum(a, b), rest}, {Scalar::Real(1 / log_of_base)}),
                  out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnAtan2, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kRealTypes)) {
  return PlanAtan2(plan, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceAtan2, InOut(selfRef, kRealTypes), In(other, kNumberTypes)) {
  return PlanAtan2(plan, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnXLogYTensor, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kRealTypes)) {
  return PlanXLogY(plan, self, other, out);
}

FOOTHILL_OPERATOR(aclnnXLogYScalarSelf, Scalar(self), In(other, kNumberTypes),
                  Out(out, kRealTypes)) {
  return PlanXLogY(plan, self, other, out);
}

FOOTHILL_OPERATOR(aclnnXLogYScalarOther, In(self, kNumberTypes), Scalar(other),
                  Out(out, kRealTypes)) {
  return PlanXLogY(plan, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceXLogYScalarOther, InOut(selfRef, kRealTypes), Scalar(other)) {
  return PlanXLogY(plan, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnLogAddExp, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kRealTypes)) {
  return PlanLogAddExp(plan, 1, self, other, out);
}

FOOTHILL_OPERATOR(aclnnLogAddExp2, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kRealTypes)) {
  return PlanLogAddExp(plan, std::numbers::ln2, self, other, out);
}

FOOTHILL_OPERATOR(aclnnPolar, In(abs, kRealTypes), In(angle, kRealTypes), Out(out, kComplexTypes)) {
  Program p(PartTypeOf(out.dtype));
  const Value length = p.Load(abs);
  const Value turn = p.Load(angle);
  return plan.Map(p, {length * Cos(turn), length * Sin(turn)}, {RealPart(out), ImaginaryPart(out)});
}

}  // namespace foothill::elementwise
