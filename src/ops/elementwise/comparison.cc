// Comparisons see their operands as the promoted dtype holds them, so that a FLOAT16 0.1 does not
// differ from the scalar 0.1. An integer scalar alone keeps its value.

#include <cmath>

#include "aclnnop/aclnn_eq_scalar.h"
#include "aclnnop/aclnn_eq_tensor.h"
#include "aclnnop/aclnn_ge_scalar.h"
#include "aclnnop/aclnn_gt_scalar.h"
#include "aclnnop/aclnn_isfinite.h"
#include "aclnnop/aclnn_le_scalar.h"
#include "aclnnop/aclnn_le_tensor.h"
#include "aclnnop/aclnn_lt_scalar.h"
#include "aclnnop/aclnn_lt_tensor.h"
#include "aclnnop/aclnn_ne_scalar.h"
#include "aclnnop/aclnn_ne_tensor.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/interval.h"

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

Status CompareTensors(PlanBuilder& plan, Opcode opcode, View self, View other, const View& out) {
  const DType common = ResultType(self, other);
  FOOTHILL_TRY(ConvertInput(plan, common, &self));
  FOOTHILL_TRY(ConvertInput(plan, common, &other));
  Program p(common);
  return plan.Map(p, Apply(opcode, {p.Load(self), p.Load(other)}), out);
}

// Whether the operands are equal, or else whether they differ.
Status CompareComplex(PlanBuilder& plan, bool equal, const View& self,
                      const ComplexProgram::Operand& other, const View& out) {
  // A scalar is left out of the promotion, so that it cannot widen the comparison.
  ComplexProgram p({self, other.view != nullptr ? other : self}, out);
  const Complex x = p.Load(self);
  const Value same = x == p.Load(other);
  return p.Map(plan, equal ? same : !same);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnEqScalar, In(self, kNumberTypes | kComplexTypes),
                  Scalar(other, kMayBeComplex), Out(out, kNumberTypes)) {
  if (AnyComplex(self, other)) return CompareComplex(plan, true, self, other, out);
  return CompareWithScalar(plan, Relation::kEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnNeScalar, In(self, kNumberTypes | kComplexTypes),
                  Scalar(other, kMayBeComplex), Out(out, kNumberTypes)) {
  if (AnyComplex(self, other)) return CompareComplex(plan, false, self, other, out);
  return CompareWithScalar(plan, Relation::kNotEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnLtScalar, In(self, kNumberTypes), Scalar(other), Out(out, kNumberTypes)) {
  return CompareWithScalar(plan, Relation::kLess, self, other, out);
}

FOOTHILL_OPERATOR(aclnnLeScalar, In(self, kNumberTypes), Scalar(other), Out(out, kNumberTypes)) {
  return CompareWithScalar(plan, Relation::kLessEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnGtScalar, In(self, kNumberTypes), Scalar(other), Out(out, kNumberTypes)) {
  return CompareWithScalar(plan, Relation::kGreater, self, other, out);
}

FOOTHILL_OPERATOR(aclnnGeScalar, In(self, kNumberTypes), Scalar(other), Out(out, kNumberTypes)) {
  return CompareWithScalar(plan, Relation::kGreaterEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnEqTensor, In(self, kNumberTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes), Out(out, kNumberTypes)) {
  if (AnyComplex(self, other)) return CompareComplex(plan, true, self, other, out);
  return CompareTensors(plan, Opcode::kEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnNeTensor, In(self, kNumberTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes), Out(out, kNumberTypes)) {
  if (AnyComplex(self, other)) return CompareComplex(plan, false, self, other, out);
  return CompareTensors(plan, Opcode::kNotEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnLtTensor, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kNumberTypes)) {
  return CompareTensors(plan, Opcode::kLess, self, other, out);
}

FOOTHILL_OPERATOR(aclnnLeTensor, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kNumberTypes)) {
  return CompareTensors(plan, Opcode::kLessEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnIsFinite, In(self, kNumberTypes | kComplexTypes), Out(out, kNumberTypes)) {
  const DType type = PartTypeOf(self.dtype);
  if (!kRealTypes.Contains(type)) return FillLike(plan, self, Scalar::Bool(true), out);
  const Interval finite = OpenInterval(Scalar::Real(-HUGE_VAL), Scalar::Real(HUGE_VAL), type);
  if (IsComplex(self)) {
    ComplexProgram p({self}, out);
    const Complex z = p.Load(self);
    return p.Map(plan, IsIn(z.real, finite) & IsIn(z.imaginary, finite));
  }
  Program p(type);
  return plan.Map(p, IsIn(p.Load(self), finite), out);
}

}  // namespace foothill::elementwise
