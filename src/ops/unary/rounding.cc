// The operators that round a number, or replace one that is not finite.

#include <cmath>

#include "aclnnop/aclnn_ceil.h"
#include "aclnnop/aclnn_floor.h"
#include "aclnnop/aclnn_frac.h"
#include "aclnnop/aclnn_nan_to_num.h"
#include "aclnnop/aclnn_round.h"
#include "aclnnop/aclnn_trunc.h"
#include "ops/unary/unary.h"

namespace foothill::unary {
namespace {

// PyTorch's formula, in which the power of ten is rounded to the compute type.
Status PlanRoundDecimals(PlanBuilder& plan, const View& self, int64_t decimals, const View& out) {
  if (decimals == 0) return PlanRounding(plan, Round, self, out);
  const double power = std::pow(10.0, std::fabs(static_cast<double>(decimals)));
  const Scalar factor = Scalar::Real(Scalar::Real(power).RoundedTo(ComputeTypeOf(self.dtype)));
  const auto divide = [&](const Value& x) { return Apply(Opcode::kDivScalar, {x}, {factor}); };
  Program p(self.dtype);
  const Value x = p.Load(self);
  return plan.Map(p,
                  decimals > 0 ? divide(Round(ScaledBy(factor.real, x)))
                               : ScaledBy(factor.real, Round(divide(x))),
                  out);
}

Status PlanNanToNum(PlanBuilder& plan, const View& self, double nan, double high, double low,
                    const View& out) {
  const auto replace = [&](const Value& x) {
    return Apply(Opcode::kNanToNum, {x},
                 {Scalar::Real(nan), Scalar::Real(high), Scalar::Real(low)});
  };
  FOOTHILL_TRY(CheckSameDType(out, self));
  if (IsComplex(self)) {
    ComplexProgram p({self}, out);
    const Complex z = p.Load(self);
    return p.Map(plan, Complex{replace(z.real), replace(z.imaginary), z.part_type});
  }
  Program p(self.dtype);
  const Value x = p.Load(self);
  return plan.Map(p, kRealTypes.Contains(self.dtype) ? replace(x) : x, out);
}

}  // namespace

Status PlanRounding(PlanBuilder& plan, Value (*rounding)(const Value&), const View& self,
                    const View& out) {
  Program p(self.dtype);
  const Value x = p.Load(self);
  return plan.Map(p, kRealTypes.Contains(self.dtype) ? rounding(x) : x, out);
}

FOOTHILL_OPERATOR(aclnnCeil, In(self, kArithmeticTypes), Out(out, kNumberTypes)) {
  return PlanRounding(plan, Ceil, self, out);
}

FOOTHILL_OPERATOR(aclnnInplaceCeil, InOut(selfRef, kArithmeticTypes)) {
  return PlanRounding(plan, Ceil, selfRef, selfRef);
}

FOOTHILL_OPERATOR(aclnnFloor, In(self, kArithmeticTypes), Out(out, kNumberTypes)) {
  return PlanRounding(plan, Floor, self, out);
}

FOOTHILL_OPERATOR(aclnnInplaceFloor, InOut(selfRef, kArithmeticTypes)) {
  return PlanRounding(plan, Floor, selfRef, selfRef);
}

FOOTHILL_OPERATOR(aclnnFrac, In(self, kRealTypes), Out(out, kNumberTypes)) {
  return PlanRounding(plan, Frac, self, out);
}

FOOTHILL_OPERATOR(aclnnInplaceFrac, InOut(selfRef, kRealTypes)) {
  return PlanRounding(plan, Frac, selfRef, selfRef);
}

FOOTHILL_OPERATOR(aclnnTrunc, In(self, kArithmeticTypes), Out(out, kNumberTypes)) {
  return PlanRounding(plan, Trunc, self, out);
}

FOOTHILL_OPERATOR(aclnnRound, In(self, kArithmeticTypes), Out(out, kNumberTypes)) {
  return PlanRounding(plan, Round, self, out);
}

FOOTHILL_OPERATOR(aclnnRoundDecimals, In(self, kRealTypes), Int(decimals), Out(out, kRealTypes)) {
  return PlanRoundDecimals(plan, self, decimals, out);
}

FOOTHILL_OPERATOR(aclnnInplaceRoundDecimals, InOut(selfRef, kRealTypes), Int(decimals)) {
  return PlanRoundDecimals(plan, selfRef, decimals, selfRef);
}

FOOTHILL_OPERATOR(aclnnNanToNum, In(self, kNumberTypes | kComplexTypes), Real(nan), Real(posinf),
                  Real(neginf), Out(out, kNumberTypes | kComplexTypes)) {
  return PlanNanToNum(plan, self, nan, posinf, neginf, out);
}

FOOTHILL_OPERATOR(aclnnInplaceNanToNum, InOut(selfRef, kNumberTypes | kComplexTypes), Real(nan),
                  Real(posinf), Real(neginf)) {
  return PlanNanToNum(plan, selfRef, nan, posinf, neginf, selfRef);
}

}  // namespace foothill::unary
