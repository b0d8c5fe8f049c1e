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

}  // namespace

FOOTHILL_OPERATOR(aclnnEqScalar, In(self, kNumberTypes), Scalar(other), Out(out, kNumberTypes)) {
  return CompareWithScalar(plan, Relation::kEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnNeScalar, In(self, kNumberTypes), Scalar(other), Out(out, kNumberTypes)) {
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

FOOTHILL_OPERATOR(aclnnEqTensor, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kNumberTypes)) {
  return CompareTensors(plan, Opcode::kEqual, self, other, out);
}

FOOTHILL_OPERATOR(aclnnNeTensor, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kNumberTypes)) {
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

FOOTHILL_OPERATOR(aclnnIsFinite, In(self, kNumberTypes), Out(out, kNumberTypes)) {
  if (!kRealTypes.Contains(self.dtype)) return FillLike(plan, self, Scalar::Bool(true), out);
  Program p(self.dtype);
  const Interval finite = OpenInterval(Scalar::Real(-HUGE_VAL), Scalar::Real(HUGE_VAL), self.dtype);
  return plan.Map(p, IsIn(p.Load(self), finite), out);
}

}  // namespace foothill::elementwise
