// Comparisons see their operands as the promoted dtype holds them, so that a FLOAT16 0.1 does not
// differ from the scalar 0.1. An integer scalar alone keeps its value.

#include "ops/comparison/relations.h"

#include "aclnnop/aclnn_eq_scalar.h"
#include "aclnnop/aclnn_eq_tensor.h"
#include "aclnnop/aclnn_ge_scalar.h"
#include "aclnnop/aclnn_ge_tensor.h"
#include "aclnnop/aclnn_gt_scalar.h"
#include "aclnnop/aclnn_gt_tensor.h"
#include "aclnnop/aclnn_le_scalar.h"
#include "aclnnop/aclnn_le_tensor.h"
#include "aclnnop/aclnn_lt_scalar.h"
#include "aclnnop/aclnn_lt_tensor.h"
#include "aclnnop/aclnn_ne_scalar.h"
#include "aclnnop/aclnn_ne_tensor.h"

namespace foothill::elementwise {
namespace {

Status CompareWithScalar(PlanBuilder& plan, Relation relation, const View& self, Scalar other,
                         const View& out) {
  const DType common = ResultType(self.dtype, other);
  const bool is_real = kRealTypes.Contains(common);
  if (is_real) other = Scalar::Real(other.RoundedTo(common));
  const DType dtype = is_real ? common : self.dtype;
  Program p(dtype);
  return plan.Map(p, IsIn(p.Load(self), IntervalOf(relation, other, dtype)), out);
}

Status CompareTensors(PlanBuilder& plan, Relation relation, const View& self, const View& other,
                      const View& out) {
  constexpr Opcode kOpcodes[] = {Opcode::kLess,     Opcode::kLessEqual, Opcode::kEqual,
                                 Opcode::kNotEqual, Opcode::kLessEqual, Opcode::kLess};
  const bool swaps = relation >= Relation::kGreaterEqual;
  return MapConverted(plan, ResultType(self, other), kOpcodes[static_cast<int>(relation)],
                      swaps ? other : self, swaps ? self : other, out);
}

// Whether the operands are equal, or else whether they differ.
Status CompareComplex(PlanBuilder& plan, bool equal, const View& self, const Operand& other,
                      const View& out) {
  // A scalar is left out of the promotion, so that it cannot widen the comparison.
  ComplexProgram p({self, other.view != nullptr ? other : self}, out);
  const Complex x = p.Load(self);
  const Value same = x == p.Load(other);
  return p.Map(plan, equal ? same : !same);
}

}  // namespace

Status PlanComparison(PlanBuilder& plan, Relation relation, const View& self, const Operand& other,
                      const View& out) {
  if (AnyComplex(self, other))
    return CompareComplex(plan, relation == Relation::kEqual, self, other, out);
  if (other.view != nullptr) return CompareTensors(plan, relation, self, *other.view, out);
  return CompareWithScalar(plan, relation, self, *other.scalar, out);
}

FOOTHILL_OPERATOR(aclnnEqScalar, In(self, kNumberTypes | kComplexTypes),
                  Scalar(other, kMayBeComplex), Out(out, kNumberTypes)) {
  return PlanComparison(plan, Relation::kEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceEqScalar, InOut(selfRef, kNumberTypes | kComplexTypes),
                  Scalar(other, kMayBeComplex)) {
  return PlanComparison(plan, Relation::kEqual, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnEqTensor, In(self, kNumberTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes), Out(out, kNumberTypes)) {
  return PlanComparison(plan, Relation::kEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceEqTensor, InOut(selfRef, kNumberTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes)) {
  return PlanComparison(plan, Relation::kEqual, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnNeScalar, In(self, kNumberTypes | kComplexTypes),
                  Scalar(other, kMayBeComplex), Out(out, kNumberTypes)) {
  return PlanComparison(plan, Relation::kNotEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceNeScalar, InOut(selfRef, kNumberTypes | kComplexTypes),
                  Scalar(other, kMayBeComplex)) {
  return PlanComparison(plan, Relation::kNotEqual, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnNeTensor, In(self, kNumberTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes), Out(out, kNumberTypes)) {
  return PlanComparison(plan, Relation::kNotEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceNeTensor, InOut(selfRef, kNumberTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes)) {
  return PlanComparison(plan, Relation::kNotEqual, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnLtScalar, In(self, kNumberTypes), Scalar(other), Out(out, kNumberTypes)) {
  return PlanComparison(plan, Relation::kLess, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceLtScalar, InOut(selfRef, kNumberTypes), Scalar(other)) {
  return PlanComparison(plan, Relation::kLess, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnLtTensor, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kNumberTypes)) {
  return PlanComparison(plan, Relation::kLess, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceLtTensor, InOut(selfRef, kNumberTypes), In(other, kNumberTypes)) {
  return PlanComparison(plan, Relation::kLess, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnLeScalar, In(self, kNumberTypes), Scalar(other), Out(out, kNumberTypes)) {
  return PlanComparison(plan, Relation::kLessEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceLeScalar, InOut(selfRef, kNumberTypes), Scalar(other)) {
  return PlanComparison(plan, Relation::kLessEqual, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnLeTensor, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kNumberTypes)) {
  return PlanComparison(plan, Relation::kLessEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceLeTensor, InOut(selfRef, kNumberTypes), In(other, kNumberTypes)) {
  return PlanComparison(plan, Relation::kLessEqual, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnGtScalar, In(self, kNumberTypes), Scalar(other), Out(out, kNumberTypes)) {
  return PlanComparison(plan, Relation::kGreater, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceGtScalar, InOut(selfRef, kNumberTypes), Scalar(other)) {
  return PlanComparison(plan, Relation::kGreater, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnGtTensor, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kNumberTypes)) {
  return PlanComparison(plan, Relation::kGreater, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceGtTensor, InOut(selfRef, kNumberTypes), In(other, kNumberTypes)) {
  return PlanComparison(plan, Relation::kGreater, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnGeScalar, In(self, kNumberTypes), Scalar(other), Out(out, kNumberTypes)) {
  return PlanComparison(plan, Relation::kGreaterEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceGeScalar, InOut(selfRef, kNumberTypes), Scalar(other)) {
  return PlanComparison(plan, Relation::kGreaterEqual, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnGeTensor, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kNumberTypes)) {
  return PlanComparison(plan, Relation::kGreaterEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceGeTensor, InOut(selfRef, kNumberTypes), In(other, kNumberTypes)) {
  return PlanComparison(plan, Relation::kGreaterEqual, selfRef, other, selfRef);
}

// Despite its name it admits equality, since torch-npu computes `other >= self` with it.
FOOTHILL_OPERATOR(aclnnLessScalar, In(self, kNumberTypes), Scalar(other), Out(out, kNumberTypes)) {
  return PlanComparison(plan, Relation::kLessEqual, self, other, out);
}

}  // namespace foothill::elementwise
