#include "aclnnop/aclnn_bitwise_and_scalar.h"
#include "aclnnop/aclnn_bitwise_and_tensor.h"
#include "aclnnop/aclnn_bitwise_not.h"
#include "aclnnop/aclnn_bitwise_or_scalar.h"
#include "aclnnop/aclnn_bitwise_or_tensor.h"
#include "aclnnop/aclnn_bitwise_xor_scalar.h"
#include "aclnnop/aclnn_bitwise_xor_tensor.h"
#include "aclnnop/aclnn_left_shift.h"
#include "aclnnop/aclnn_right_shift.h"
#include "ops/elementwise/pairs.h"

namespace foothill::elementwise {
namespace {

// On BOOL alone, the logical opcode gives the same result from the bytes as they are.
Status PlanBitwise(PlanBuilder& plan, Opcode on_bits, Opcode on_truths, const View& self,
                   const View& other, const View& out) {
  const DType result = ResultType(self, other);
  const bool is_logic = result == DType::kBool;
  Program p(result, is_logic ? DType::kBool : ComputeTypeOf(result));
  return plan.Map(p, Apply(is_logic ? on_truths : on_bits, {p.Load(self), p.Load(other)}), out);
}

// out = (self & keep) ^ flip, in a result of this dtype.
Status PlanAndXor(PlanBuilder& plan, DType result, const View& self, int64_t keep, int64_t flip,
                  const View& out) {
  if (result != DType::kBool) {
    return MapTo(plan, result, Opcode::kAndXor, self, out,
                 {Scalar::Integer(keep), Scalar::Integer(flip)});
  }
  const bool flips = (flip & 1) != 0;
  if ((keep & 1) == 0) return FillLike(plan, self, Scalar::Bool(flips), out);
  Program p(DType::kBool, DType::kBool);
  const Value x = p.Load(self);
  return plan.Map(p, flips ? !x : x & p.Load(self), out);  // x & x writes true as 1
}

Status CheckHasBits(const ScalarArgument& scalar) {
  if (scalar.kind != Scalar::Kind::kReal) return {};
  return Invalid(scalar.name, " is ", scalar.real,
                 "; expected BOOL or an integer dtype, and a value below 2^63");
}

// The scalar form of an operator, whose `other` gives `keep` and `flip`.
Status PlanScalarBits(PlanBuilder& plan, const View& self, const ScalarArgument& other,
                      int64_t keep, int64_t flip, const View& out) {
  FOOTHILL_TRY(CheckHasBits(other));
  return PlanAndXor(plan, ResultType(self.dtype, other), self, keep, flip, out);
}

Status PlanBitShift(PlanBuilder& plan, Opcode opcode, const View& self, const Operand& other,
                    const View& out) {
  const DType result = ResultOfPair(self, other, out);
  FOOTHILL_TRY(CheckNotBothBool(result, self, other));
  return MapConverted(plan, result, opcode, self, other, out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnBitwiseAndTensor, In(self, kBitwiseTypes), In(other, kBitwiseTypes),
                  Out(out, kNumberTypes)) {
  return PlanBitwise(plan, Opcode::kBitwiseAnd, Opcode::kLogicalAnd, self, other, out);
}

FOOTHILL_OPERATOR(aclnnBitwiseOrTensor, In(self, kBitwiseTypes), In(other, kBitwiseTypes),
                  Out(out, kNumberTypes)) {
  return PlanBitwise(plan, Opcode::kBitwiseOr, Opcode::kLogicalOr, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceBitwiseAndTensor, InOut(selfRef, kBitwiseTypes),
                  In(other, kBitwiseTypes)) {
  return PlanBitwise(plan, Opcode::kBitwiseAnd, Opcode::kLogicalAnd, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnBitwiseXorTensor, In(self, kBitwiseTypes), In(other, kBitwiseTypes),
                  Out(out, kNumberTypes)) {
  return PlanBitwise(plan, Opcode::kBitwiseXor, Opcode::kLogicalXor, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceBitwiseXorTensor, InOut(selfRef, kBitwiseTypes),
                  In(other, kBitwiseTypes)) {
  return PlanBitwise(plan, Opcode::kBitwiseXor, Opcode::kLogicalXor, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnBitwiseAndScalar, In(self, kBitwiseTypes), Scalar(other),
                  Out(out, kNumberTypes)) {
  return PlanScalarBits(plan, self, other, other.integer, 0, out);
}

FOOTHILL_OPERATOR(aclnnInplaceBitwiseAndScalar, InOut(selfRef, kBitwiseTypes), Scalar(other)) {
  return PlanScalarBits(plan, selfRef, other, other.integer, 0, selfRef);
}

FOOTHILL_OPERATOR(aclnnBitwiseOrScalar, In(self, kBitwiseTypes), Scalar(other),
                  Out(out, kNumberTypes)) {
  return PlanScalarBits(plan, self, other, ~other.integer, other.integer, out);
}

FOOTHILL_OPERATOR(aclnnBitwiseXorScalar, In(self, kBitwiseTypes), Scalar(other),
                  Out(out, kNumberTypes)) {
  return PlanScalarBits(plan, self, other, -1, other.integer, out);
}

FOOTHILL_OPERATOR(aclnnInplaceBitwiseXorScalar, InOut(selfRef, kBitwiseTypes), Scalar(other)) {
  return PlanScalarBits(plan, selfRef, other, -1, other.integer, selfRef);
}

FOOTHILL_OPERATOR(aclnnLeftShift, In(self, kBitwiseTypes), In(other, kBitwiseTypes),
                  Out(out, kNumberTypes)) {
  return PlanBitShift(plan, Opcode::kShiftLeft, self, other, out);
}

FOOTHILL_OPERATOR(aclnnLeftShifts, In(self, kBitwiseTypes), Scalar(other), Out(out, kNumberTypes)) {
  FOOTHILL_TRY(CheckHasBits(other));
  return PlanBitShift(plan, Opcode::kShiftLeft, self, other, out);
}

FOOTHILL_OPERATOR(aclnnRightShift, In(self, kBitwiseTypes), In(other, kBitwiseTypes),
                  Out(out, kNumberTypes)) {
  return PlanBitShift(plan, Opcode::kShiftRight, self, other, out);
}

FOOTHILL_OPERATOR(aclnnBitwiseNot, In(self, kBitwiseTypes), Out(out, kNumberTypes)) {
  return PlanAndXor(plan, self.dtype, self, -1, -1, out);
}

}  // namespace foothill::elementwise
