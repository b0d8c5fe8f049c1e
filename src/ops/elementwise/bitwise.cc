#include "aclnnop/aclnn_bitwise_and_scalar.h"
#include "aclnnop/aclnn_bitwise_and_tensor.h"
#include "aclnnop/aclnn_bitwise_not.h"
#include "aclnnop/aclnn_bitwise_or_scalar.h"
#include "aclnnop/aclnn_bitwise_or_tensor.h"
#include "ops/elementwise/elementwise.h"

namespace foothill::elementwise {
namespace {

constexpr DTypeSet kBitwiseTypes = kIntegerTypes | DTypeSet{DType::kBool};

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

}  // namespace

FOOTHILL_OPERATOR(aclnnBitwiseAndTensor, In(self, kBitwiseTypes), In(other, kBitwiseTypes),
                  Out(out, kNumberTypes)) {
  return PlanBitwise(plan, Opcode::kBitwiseAnd, Opcode::kLogicalAnd, self, other, out);
}

FOOTHILL_OPERATOR(aclnnBitwiseOrTensor, In(self, kBitwiseTypes), In(other, kBitwiseTypes),
                  Out(out, kNumberTypes)) {
  return PlanBitwise(plan, Opcode::kBitwiseOr, Opcode::kLogicalOr, self, other, out);
}

FOOTHILL_OPERATOR(aclnnBitwiseAndScalar, In(self, kBitwiseTypes), Scalar(other),
                  Out(out, kNumberTypes)) {
  FOOTHILL_TRY(CheckHasBits(other));
  return PlanAndXor(plan, ResultType(self.dtype, other), self, other.integer, 0, out);
}

FOOTHILL_OPERATOR(aclnnBitwiseOrScalar, In(self, kBitwiseTypes), Scalar(other),
                  Out(out, kNumberTypes)) {
  FOOTHILL_TRY(CheckHasBits(other));
  return PlanAndXor(plan, ResultType(self.dtype, other), self, ~other.integer, other.integer, out);
}

FOOTHILL_OPERATOR(aclnnBitwiseNot, In(self, kBitwiseTypes), Out(out, kNumberTypes)) {
  return PlanAndXor(plan, self.dtype, self, -1, -1, out);
}

}  // namespace foothill::elementwise
