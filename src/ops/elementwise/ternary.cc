#include "ops/elementwise/ternary.h"

#include <array>

#include "aclnnop/aclnn_addcdiv.h"
#include "aclnnop/aclnn_addcmul.h"
#include "aclnnop/aclnn_lerp_scalar.h"
#include "aclnnop/aclnn_lerp_tensor.h"
#include "aclnnop/aclnn_masked_scale.h"
#include "ops/elementwise/arithmetic.h"

namespace foothill::elementwise {
namespace {

// self + value first second, with a product or a quotient of the last two.
Status PlanScaledTerm(PlanBuilder& plan, bool divides, DType result, const View& self,
                      const View& first, const View& second, const Operand& value,
                      const View& out) {
  ScalarArgument factor =
      value.scalar != nullptr ? *value.scalar : ScalarArgument{Scalar::Integer(1)};
  if (kIntegerTypes.Contains(result)) FOOTHILL_TRY(ConvertScalar(result, &factor));
  Program p(result, ComputeTypeOf(result, {factor.real}));
  const Value x = p.Load(self);
  Value y = p.Load(first);
  if (value.view != nullptr) y = y * p.Load(*value.view);
  const Value z = p.Load(second);
  return plan.Map(p, divides ? Addcdiv(x, y, z, factor) : Addcmul(x, y, z, factor), out);
}

}  // namespace

Status PlanAddcmul(PlanBuilder& plan, const View& self, const View& first, const View& second,
                   const Operand& value, const View& out) {
  if (AnyComplex(self, first, second, value, out)) {
    ComplexProgram p({self, first, second, value}, out);
    const Complex x = p.Load(self);
    const Complex y = p.Load(first);
    const Complex scaled = y * p.Load(value);
    return p.Map(plan, x + scaled * p.Load(second));
  }
  const DType result = ResultType(std::array{self, first, second});
  if (result == DType::kBool) {
    return Invalid(self.name, ", ", first.name, " and ", second.name,
                   " all have dtype BOOL; expected a number for one of them");
  }
  return PlanScaledTerm(plan, /*divides=*/false, result, self, first, second, value, out);
}

Status PlanAddcdiv(PlanBuilder& plan, const View& self, const View& first, const View& second,
                   const Operand& value, const View& out) {
  if (kBitwiseTypes.Contains(first.dtype) && kBitwiseTypes.Contains(second.dtype)) {
    return Invalid(first.name, " has dtype ", first.dtype, " and ", second.name, " has dtype ",
                   second.dtype, "; expected a floating-point dtype for one of them");
  }
  const DType result = ResultType(std::array{self, first, second});
  if (!AnyComplex(result, value, out))
    return PlanScaledTerm(plan, /*divides=*/true, result, self, first, second, value, out);
  // A complex quotient fills a program by itself.
  View quotient;
  FOOTHILL_TRY(AddBroadcastTemporary(plan, ComplexTypeOf(result), first, second, &quotient));
  FOOTHILL_TRY(PlanQuotient(plan, first, second, quotient));
  return PlanSum(plan, 1, self, quotient, *value.scalar, out);
}

Status PlanLerp(PlanBuilder& plan, const View& self, const View& end, const Operand& weight,
                const View& out) {
  FOOTHILL_TRY(CheckSameDType(end, self));
  if (weight.view != nullptr && weight.view->shape.rank > 0)
    FOOTHILL_TRY(CheckSameDType(*weight.view, self));
  if (AnyComplex(self, weight, out)) {
    ComplexProgram p({self, end, weight}, out);
    const Complex start = p.Load(self);
    const Complex step = p.Load(end) - start;
    return p.Map(plan, start + step * p.Load(weight));
  }
  if (weight.view != nullptr) {
    Program p(self.dtype);
    return plan.Map(p, Apply(Opcode::kBlend, {p.Load(self), p.Load(end), p.Load(*weight.view)}),
                    out);
  }
  Program p(self.dtype, ComputeTypeOf(self.dtype, {weight.scalar->real}));
  return plan.Map(p, Lerp(p.Load(self), p.Load(end), *weight.scalar), out);
}

FOOTHILL_OPERATOR(aclnnAddcmul, In(self, kNumberTypes | kComplexTypes),
                  In(tensor1, kNumberTypes | kComplexTypes),
                  In(tensor2, kNumberTypes | kComplexTypes), Scalar(value, kMayBeComplex),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanAddcmul(plan, self, tensor1, tensor2, value, out);
}

FOOTHILL_OPERATOR(aclnnInplaceAddcmul, InOut(selfRef, kArithmeticTypes | kComplexTypes),
                  In(tensor1, kNumberTypes | kComplexTypes),
                  In(tensor2, kNumberTypes | kComplexTypes), Scalar(value, kMayBeComplex)) {
  return PlanAddcmul(plan, selfRef, tensor1, tensor2, value, selfRef);
}

FOOTHILL_OPERATOR(aclnnAddcdiv, In(self, kNumberTypes | kComplexTypes),
                  In(tensor1, kNumberTypes | kComplexTypes),
                  In(tensor2, kNumberTypes | kComplexTypes), Scalar(value, kMayBeComplex),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanAddcdiv(plan, self, tensor1, tensor2, value, out);
}

FOOTHILL_OPERATOR(aclnnInplaceAddcdiv, InOut(selfRef, kRealTypes | kComplexTypes),
                  In(tensor1, kNumberTypes | kComplexTypes),
                  In(tensor2, kNumberTypes | kComplexTypes), Scalar(value, kMayBeComplex)) {
  return PlanAddcdiv(plan, selfRef, tensor1, tensor2, value, selfRef);
}

FOOTHILL_OPERATOR(aclnnLerp, In(self, kRealTypes | kComplexTypes),
                  In(end, kRealTypes | kComplexTypes), In(weight, kRealTypes | kComplexTypes),
                  Out(out, kRealTypes | kComplexTypes)) {
  return PlanLerp(plan, self, end, weight, out);
}

FOOTHILL_OPERATOR(aclnnInplaceLerp, InOut(selfRef, kRealTypes | kComplexTypes),
                  In(end, kRealTypes | kComplexTypes), In(weight, kRealTypes | kComplexTypes)) {
  return PlanLerp(plan, selfRef, end, weight, selfRef);
}

FOOTHILL_OPERATOR(aclnnLerps, In(self, kRealTypes | kComplexTypes),
                  In(end, kRealTypes | kComplexTypes), Scalar(weight, kMayBeComplex),
                  Out(out, kRealTypes | kComplexTypes)) {
  return PlanLerp(plan, self, end, weight, out);
}

FOOTHILL_OPERATOR(aclnnInplaceLerps, InOut(selfRef, kRealTypes | kComplexTypes),
                  In(end, kRealTypes | kComplexTypes), Scalar(weight, kMayBeComplex)) {
  return PlanLerp(plan, selfRef, end, weight, selfRef);
}

FOOTHILL_OPERATOR(aclnnMaskedScale, In(self, kRealTypes), In(mask, kNumberTypes), Real(scale),
                  Out(out, kRealTypes)) {
  Program p(self.dtype, ComputeTypeOf(self.dtype, {scale}));
  const Value x = p.Load(self);
  return plan.Map(p, Apply(Opcode::kAffine, {x * p.Load(mask)}, {Scalar::Real(scale), kNoShift}),
                  out);
}

}  // namespace foothill::elementwise
