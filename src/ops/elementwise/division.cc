// Quotients that are rounded to integers, and their remainders.

#include "aclnnop/aclnn_div.h"
#include "aclnnop/aclnn_floor_divide.h"
#include "aclnnop/aclnn_fmod_scalar.h"
#include "aclnnop/aclnn_fmod_tensor.h"
#include "aclnnop/aclnn_gcd.h"
#include "aclnnop/aclnn_remainder.h"
#include "ops/elementwise/arithmetic.h"
#include "ops/elementwise/pairs.h"

namespace foothill::elementwise {
namespace {

// The values of DivMod's mode.
enum DivisionMode : int64_t { kDivideTruly, kDivideTruncating, kDivideFlooring };

// PyTorch rounds a quotient of 16-bit floats to their dtype before it truncates.
Status PlanTruncatedHalves(PlanBuilder& plan, DType result, const View& self, const View& other,
                           const View& out) {
  View quotient;
  FOOTHILL_TRY(AddBroadcastTemporary(plan, result, self, other, &quotient));
  FOOTHILL_TRY(MapConverted(plan, result, Opcode::kDiv, self, other, quotient));
  return MapTo(plan, result, Opcode::kTrunc, quotient, out);
}

Status PlanDivision(PlanBuilder& plan, int64_t mode, const View& self, const Operand& other,
                    const View& out) {
  if (mode == kDivideTruly) {
    return other.view != nullptr ? PlanQuotient(plan, self, *other.view, out)
                                 : PlanScalarQuotient(plan, self, *other.scalar, out);
  }
  if (AnyComplex(self, other, out)) {
    return Invalid("mode is ", mode, "; expected 0, since ", self.name,
                   ", other or the output is complex");
  }
  const DType result = ResultOfPair(self, other, out);
  FOOTHILL_TRY(CheckNotBothBool(result, self, other));
  const Scalar floors = Scalar::Bool(mode == kDivideFlooring);
  if (result == DType::kFloat16 || result == DType::kBFloat16) {
    // As in PyTorch, a single divisor is not rounded to 16 bits.
    if (other.view == nullptr || other.view->shape.Count() == 1) {
      Program p(result);
      const Value x = p.Load(self);
      return plan.Map(p, Apply(Opcode::kQuotient, {x, LoadOperand(p, other)}, {floors}), out);
    }
    if (mode == kDivideTruncating) return PlanTruncatedHalves(plan, result, self, *other.view, out);
  }
  return MapConverted(plan, result, Opcode::kQuotient, self, other, out, {floors});
}

Status PlanRemainder(PlanBuilder& plan, DivisionMode mode, const Operand& self,
                     const Operand& other, const View& out) {
  const DType result = ResultOfPair(self, other, out);
  FOOTHILL_TRY(CheckNotBothBool(result, self, other));
  return MapConverted(plan, result, Opcode::kRemainder, self, other, out,
                      {Scalar::Bool(mode == kDivideFlooring)});
}

}  // namespace

FOOTHILL_OPERATOR(aclnnDivMod, In(self, kNumberTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes), Int(mode, 0, 2),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanDivision(plan, mode, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceDivMod, InOut(selfRef, kArithmeticTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes), Int(mode, 0, 2)) {
  return PlanDivision(plan, mode, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnDivMods, In(self, kNumberTypes | kComplexTypes),
                  Scalar(other, kMayBeComplex), Int(mode, 0, 2),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanDivision(plan, mode, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceDivMods, InOut(selfRef, kArithmeticTypes | kComplexTypes),
                  Scalar(other, kMayBeComplex), Int(mode, 0, 2)) {
  return PlanDivision(plan, mode, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnFloorDivide, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kNumberTypes)) {
  return PlanDivision(plan, kDivideFlooring, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceFloorDivide, InOut(selfRef, kArithmeticTypes),
                  In(other, kNumberTypes)) {
  return PlanDivision(plan, kDivideFlooring, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnFloorDivides, In(self, kNumberTypes), Scalar(other),
                  Out(out, kNumberTypes)) {
  return PlanDivision(plan, kDivideFlooring, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceFloorDivides, InOut(selfRef, kArithmeticTypes), Scalar(other)) {
  return PlanDivision(plan, kDivideFlooring, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnFmodTensor, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kNumberTypes)) {
  return PlanRemainder(plan, kDivideTruncating, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceFmodTensor, InOut(selfRef, kArithmeticTypes),
                  In(other, kNumberTypes)) {
  return PlanRemainder(plan, kDivideTruncating, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnFmodScalar, In(self, kNumberTypes), Scalar(other), Out(out, kNumberTypes)) {
  return PlanRemainder(plan, kDivideTruncating, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceFmodScalar, InOut(selfRef, kArithmeticTypes), Scalar(other)) {
  return PlanRemainder(plan, kDivideTruncating, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnRemainderTensorTensor, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kNumberTypes)) {
  return PlanRemainder(plan, kDivideFlooring, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceRemainderTensorTensor, InOut(selfRef, kArithmeticTypes),
                  In(other, kNumberTypes)) {
  return PlanRemainder(plan, kDivideFlooring, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnRemainderTensorScalar, In(self, kNumberTypes), Scalar(other),
                  Out(out, kNumberTypes)) {
  return PlanRemainder(plan, kDivideFlooring, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceRemainderTensorScalar, InOut(selfRef, kArithmeticTypes),
                  Scalar(other)) {
  return PlanRemainder(plan, kDivideFlooring, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnRemainderScalarTensor, Scalar(self), In(other, kNumberTypes),
                  Out(out, kNumberTypes)) {
  return PlanRemainder(plan, kDivideFlooring, self, other, out);
}

FOOTHILL_OPERATOR(aclnnGcd, In(self, kBitwiseTypes), In(other, kBitwiseTypes),
                  Out(out, kNumberTypes)) {
  const DType result = ResultType(self, other);
  FOOTHILL_TRY(CheckNotBothBool(result, self, other));
  return MapConverted(plan, result, Opcode::kGcd, self, other, out);
}

}  // namespace foothill::elementwise
