// The operators on the magnitude and the direction of a number.

#include <cmath>
#include <numbers>

#include "aclnnop/aclnn_abs.h"
#include "aclnnop/aclnn_angle_v2.h"
#include "aclnnop/aclnn_neg.h"
#include "aclnnop/aclnn_sign.h"
#include "ops/elementwise/arithmetic.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/interval.h"
#include "ops/unary/unary.h"

namespace foothill::unary {

Status PlanAbs(PlanBuilder& plan, const View& self, const View& out) {
  if (AnyComplex(self, out)) return elementwise::MapComplex(plan, Abs, self, out);
  return elementwise::MapTo(plan, self.dtype, Opcode::kAbs, self, out);
}

Status PlanNeg(PlanBuilder& plan, const View& self, const View& out) {
  if (AnyComplex(self, out)) return elementwise::PlanScale(plan, self, {Scalar::Integer(-1)}, out);
  Program p(self.dtype);
  return plan.Map(p, -p.Load(self), out);
}

Status PlanSign(PlanBuilder& plan, const View& self, const View& out) {
  if (AnyComplex(self, out)) return elementwise::MapComplex(plan, Sign, self, out);
  return elementwise::MapTo(plan, self.dtype, Opcode::kSign, self, out);
}

FOOTHILL_OPERATOR(aclnnAbs, In(self, kArithmeticTypes | kComplexTypes),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanAbs(plan, self, out);
}

FOOTHILL_OPERATOR(aclnnNeg, In(self, kArithmeticTypes | kComplexTypes),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanNeg(plan, self, out);
}

FOOTHILL_OPERATOR(aclnnSign, In(self, kNumberTypes | kComplexTypes),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanSign(plan, self, out);
}

FOOTHILL_OPERATOR(aclnnAngleV2, In(self, kNumberTypes | kComplexTypes), Out(out, kRealTypes)) {
  if (IsComplex(self)) {
    ComplexProgram p({self}, out);
    const Complex z = p.Load(self);
    return p.Map(plan, Atan2(z.imaginary, z.real));
  }
  Program p(elementwise::RealResultFor(out, self.dtype));
  const Value x = p.Load(self);
  // Both choices keep a NaN.
  const Scalar zero = Scalar::Real(0);
  const Value angle = Apply(Opcode::kThreshold, {x}, {zero, Scalar::Real(std::numbers::pi)});
  return plan.Map(p, elementwise::WhereIn(x, {zero, Scalar::Real(HUGE_VAL), false}, angle), out);
}

}  // namespace foothill::unary
