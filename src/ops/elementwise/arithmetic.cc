#include "ops/elementwise/arithmetic.h"

#include <cmath>

#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_add_relu.h"
#include "aclnnop/aclnn_complex.h"
#include "aclnnop/aclnn_div.h"
#include "aclnnop/aclnn_mul.h"
#include "aclnnop/aclnn_rsub.h"
#include "aclnnop/aclnn_sub.h"
#include "ops/elementwise/pairs.h"

namespace foothill::elementwise {
namespace {

// Gives sign * alpha. A floating-point alpha may scale an integer result if its value is an
// integer.
Status SignedAlpha(DType result, int sign, ScalarArgument alpha, Scalar* factor) {
  if (!kRealTypes.Contains(result) && alpha.kind == Scalar::Kind::kReal) {
    if (alpha.real != std::trunc(alpha.real)) {
      return Invalid("alpha is ", alpha.real, "; expected a whole number, since the result is ",
                     result);
    }
    FOOTHILL_TRY(ConvertScalar(DType::kInt64, &alpha));
  }
  if (result == DType::kBool) alpha.integer = alpha.integer != 0 ? 1 : 0;
  *factor = {alpha.kind, static_cast<int64_t>(static_cast<uint64_t>(alpha.integer) * sign),
             alpha.real * sign};
  return {};
}

Status PlanBinary(PlanBuilder& plan, Opcode opcode, DType result, const View& self,
                  const View& other, const View& out) {
  Program p(result);
  return plan.Map(p, Apply(opcode, {p.Load(self), p.Load(other)}), out);
}

Status PlanComplexSum(PlanBuilder& plan, int sign, const Operand& self, const Operand& other,
                      const ScalarArgument& alpha, const View& out) {
  ComplexProgram p({self, other, alpha}, out);
  const Complex x = p.Load(self);
  Complex y = p.Load(other);
  if (alpha.real != 1 || alpha.imaginary != 0) y = p.Load(alpha) * y;
  return p.Map(plan, sign > 0 ? x + y : x - y);
}

Status PlanComplexProduct(PlanBuilder& plan, const View& self, const Operand& other,
                          const View& out) {
  ComplexProgram p({self, other}, out);
  const Complex x = p.Load(self);
  return p.Map(plan, x * p.Load(other));
}

Status PlanComplexQuotient(PlanBuilder& plan, const View& self, const Operand& other,
                           const View& out) {
  ComplexProgram p({self, other}, out);
  const Complex x = p.Load(self);
  return p.Map(plan, x / p.Load(other));
}

// out = scalar + sign * alpha * tensor
Status PlanScalarSum(PlanBuilder& plan, int sign, const ScalarArgument& scalar, const View& tensor,
                     const ScalarArgument& alpha, const View& out) {
  if (AnyComplex(tensor, scalar, alpha, out))
    return PlanComplexSum(plan, sign, scalar, tensor, alpha, out);
  const DType result = ResultFor(out, tensor.dtype, scalar);
  Scalar factor;
  FOOTHILL_TRY(SignedAlpha(result, sign, alpha, &factor));
  Program p(result, ComputeTypeOf(result, {factor.real, scalar.real}));
  return plan.Map(p, Apply(Opcode::kAffine, {p.Load(tensor)}, {factor, scalar}), out);
}

Status PlanRectifiedSum(PlanBuilder& plan, const View& self, const View& other,
                        const ScalarArgument& alpha, const View& out) {
  const DType result = ResultType(self, other);
  const Scalar zero = Scalar::Integer(0);
  if (kIntegerTypes.Contains(result) && result != ComputeTypeOf(result)) {
    // The sum must wrap around before its sign is tested.
    View sum;
    FOOTHILL_TRY(AddBroadcastTemporary(plan, result, self, other, &sum));
    FOOTHILL_TRY(PlanSum(plan, 1, self, other, alpha, sum));
    return MapTo(plan, result, Opcode::kThreshold, sum, out, {zero, zero});
  }
  Scalar factor;
  FOOTHILL_TRY(SignedAlpha(result, 1, alpha, &factor));
  Program p(result, ComputeTypeOf(result, {factor.real}));
  const Value sum = Apply(Opcode::kAdd, {p.Load(self), p.Load(other)}, {factor});
  return plan.Map(p, Apply(Opcode::kThreshold, {sum}, {zero, zero}), out);
}

}  // namespace

Status PlanSum(PlanBuilder& plan, int sign, const View& self, const View& other,
               const ScalarArgument& alpha, const View& out) {
  if (AnyComplex(self, other, alpha, out)) {
    return !IsComplex(alpha) && AllHavePairs({self, other, out})
               ? PlanSum(plan, sign, PairsOf(self), PairsOf(other), alpha, PairsOf(out))
               : PlanComplexSum(plan, sign, self, other, alpha, out);
  }
  const DType result = ResultType(self, other);
  Scalar factor;
  FOOTHILL_TRY(SignedAlpha(result, sign, alpha, &factor));
  Program p(result, ComputeTypeOf(result, {factor.real}));
  return plan.Map(p, Apply(Opcode::kAdd, {p.Load(self), p.Load(other)}, {factor}), out);
}

Status PlanShift(PlanBuilder& plan, int sign, const View& self, const ScalarArgument& other,
                 const ScalarArgument& alpha, const View& out) {
  if (AnyComplex(self, other, alpha, out))
    return PlanComplexSum(plan, sign, self, other, alpha, out);
  const DType result = ResultFor(out, self.dtype, other);
  Scalar shift;
  FOOTHILL_TRY(SignedAlpha(result, sign, alpha, &shift));
  shift.integer = static_cast<int64_t>(static_cast<uint64_t>(shift.integer) * other.integer);
  const double half = shift.real / 2 * other.real;
  shift.real *= other.real;
  Program p(result, ComputeTypeOf(result, {shift.real}));
  const Value x = p.Load(self);
  if (result == DType::kDouble && std::isinf(shift.real) && std::isfinite(half)) {
    // The sum may fit although the shift does not, so half of it is computed first.
    return plan.Map(p, Apply(Opcode::kAffine, {x}, {Scalar::Real(0.5), Scalar::Real(half)}) * 2,
                    out);
  }
  return plan.Map(p, Apply(Opcode::kAffine, {x}, {Scalar::Integer(1), shift}), out);
}

Status PlanProduct(PlanBuilder& plan, const View& self, const View& other, const View& out) {
  if (AllComplex64(self, other, out)) return MapPairs(plan, Opcode::kComplexMul, self, other, out);
  if (AnyComplex(self, other, out)) return PlanComplexProduct(plan, self, other, out);
  return PlanBinary(plan, Opcode::kMul, ResultType(self, other), self, other, out);
}

Status PlanQuotient(PlanBuilder& plan, const View& self, const View& other, const View& out) {
  if (AllComplex64(self, other, out)) return MapPairs(plan, Opcode::kComplexDiv, self, other, out);
  if (AnyComplex(self, other, out)) return PlanComplexQuotient(plan, self, other, out);
  return PlanBinary(plan, Opcode::kDiv, RealResultFor(out, ResultType(self, other)), self, other,
                    out);
}

Status PlanScale(PlanBuilder& plan, const View& self, const ScalarArgument& other,
                 const View& out) {
  if (AnyComplex(self, other, out)) {
    return !IsComplex(other) && AllHavePairs({self, out})
               ? PlanScale(plan, PairsOf(self), other, PairsOf(out))
               : PlanComplexProduct(plan, self, other, out);
  }
  const DType result = ResultFor(out, self.dtype, other);
  Program p(result, ComputeTypeOf(result, {other.real}));
  return plan.Map(p, Apply(Opcode::kAffine, {p.Load(self)}, {other, kNoShift}), out);
}

Status PlanScalarQuotient(PlanBuilder& plan, const View& self, const ScalarArgument& other,
                          const View& out) {
  if (AnyComplex(self, other, out)) {
    return !IsComplex(other) && AllHavePairs({self, out})
               ? PlanScalarQuotient(plan, PairsOf(self), other, PairsOf(out))
               : PlanComplexQuotient(plan, self, other, out);
  }
  const DType result = RealResultFor(out, self.dtype);
  Program p(result, ComputeTypeOf(result, {other.real}));
  return plan.Map(p, Apply(Opcode::kDivScalar, {p.Load(self)}, {other}), out);
}

FOOTHILL_OPERATOR(aclnnAdd, In(self, kNumberTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes), Scalar(alpha, kMayBeComplex),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanSum(plan, 1, self, other, alpha, out);
}

FOOTHILL_OPERATOR(aclnnInplaceAdd, InOut(selfRef, kNumberTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes), Scalar(alpha, kMayBeComplex)) {
  return PlanSum(plan, 1, selfRef, other, alpha, selfRef);
}

FOOTHILL_OPERATOR(aclnnAdds, In(self, kNumberTypes | kComplexTypes), Scalar(other, kMayBeComplex),
                  Scalar(alpha, kMayBeComplex), Out(out, kNumberTypes | kComplexTypes)) {
  return PlanShift(plan, 1, self, other, alpha, out);
}

FOOTHILL_OPERATOR(aclnnInplaceAdds, InOut(selfRef, kNumberTypes | kComplexTypes),
                  Scalar(other, kMayBeComplex), Scalar(alpha, kMayBeComplex)) {
  return PlanShift(plan, 1, selfRef, other, alpha, selfRef);
}

FOOTHILL_OPERATOR(aclnnSub, In(self, kArithmeticTypes | kComplexTypes),
                  In(other, kArithmeticTypes | kComplexTypes), Scalar(alpha, kMayBeComplex),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanSum(plan, -1, self, other, alpha, out);
}

FOOTHILL_OPERATOR(aclnnInplaceSub, InOut(selfRef, kArithmeticTypes | kComplexTypes),
                  In(other, kArithmeticTypes | kComplexTypes), Scalar(alpha, kMayBeComplex)) {
  return PlanSum(plan, -1, selfRef, other, alpha, selfRef);
}

FOOTHILL_OPERATOR(aclnnSubs, In(self, kArithmeticTypes | kComplexTypes),
                  Scalar(other, kMayBeComplex), Scalar(alpha, kMayBeComplex),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanShift(plan, -1, self, other, alpha, out);
}

FOOTHILL_OPERATOR(aclnnInplaceSubs, InOut(selfRef, kArithmeticTypes | kComplexTypes),
                  Scalar(other, kMayBeComplex), Scalar(alpha, kMayBeComplex)) {
  return PlanShift(plan, -1, selfRef, other, alpha, selfRef);
}

FOOTHILL_OPERATOR(aclnnRsubs, In(self, kArithmeticTypes | kComplexTypes),
                  Scalar(other, kMayBeComplex), Scalar(alpha, kMayBeComplex),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanScalarSum(plan, -1, other, self, alpha, out);
}

FOOTHILL_OPERATOR(aclnnRsub, In(self, kArithmeticTypes | kComplexTypes),
                  In(other, kArithmeticTypes | kComplexTypes), Scalar(alpha, kMayBeComplex),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanSum(plan, -1, other, self, alpha, out);
}

FOOTHILL_OPERATOR(aclnnAddV3, Scalar(self, kMayBeComplex), In(other, kNumberTypes | kComplexTypes),
                  Scalar(alpha, kMayBeComplex), Out(out, kNumberTypes | kComplexTypes)) {
  return PlanScalarSum(plan, 1, self, other, alpha, out);
}

FOOTHILL_OPERATOR(aclnnAddRelu, In(self, kArithmeticTypes), In(other, kArithmeticTypes),
                  Scalar(alpha), Out(out, kNumberTypes)) {
  return PlanRectifiedSum(plan, self, other, alpha, out);
}

FOOTHILL_OPERATOR(aclnnInplaceAddRelu, InOut(selfRef, kArithmeticTypes),
                  In(other, kArithmeticTypes), Scalar(alpha)) {
  return PlanRectifiedSum(plan, selfRef, other, alpha, selfRef);
}

FOOTHILL_OPERATOR(aclnnMul, In(self, kNumberTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes), Out(out, kNumberTypes | kComplexTypes)) {
  return PlanProduct(plan, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceMul, InOut(selfRef, kNumberTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes)) {
  return PlanProduct(plan, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnMuls, In(self, kNumberTypes | kComplexTypes), Scalar(other, kMayBeComplex),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanScale(plan, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceMuls, InOut(selfRef, kNumberTypes | kComplexTypes),
                  Scalar(other, kMayBeComplex)) {
  return PlanScale(plan, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnDiv, In(self, kNumberTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes), Out(out, kNumberTypes | kComplexTypes)) {
  return PlanQuotient(plan, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceDiv, InOut(selfRef, kRealTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes)) {
  return PlanQuotient(plan, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnDivs, In(self, kNumberTypes | kComplexTypes), Scalar(other, kMayBeComplex),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanScalarQuotient(plan, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceDivs, InOut(selfRef, kRealTypes | kComplexTypes),
                  Scalar(other, kMayBeComplex)) {
  return PlanScalarQuotient(plan, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnComplex, In(real, kRealTypes), In(imag, kRealTypes),
                  Out(out, kComplexTypes)) {
  Program p(PartTypeOf(out.dtype));
  return plan.Map(p, {p.Load(real), p.Load(imag)}, {RealPart(out), ImaginaryPart(out)});
}

}  // namespace foothill::elementwise
