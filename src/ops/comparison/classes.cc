// Tests of what kind of number each element is.

#include <cmath>

#include "aclnnop/aclnn_isfinite.h"
#include "aclnnop/aclnn_isneginf.h"
#include "aclnnop/aclnn_isposinf.h"
#include "aclnnop/aclnn_signbit.h"
#include "ops/comparison/relations.h"

namespace foothill::elementwise {
namespace {

Status PlanIsInfinity(PlanBuilder& plan, double infinity, const View& self, const View& out) {
  if (!kRealTypes.Contains(self.dtype)) return FillLike(plan, self, Scalar::Bool(false), out);
  return PlanComparison(plan, Relation::kEqual, self, ScalarArgument{Scalar::Real(infinity)}, out);
}

}  // namespace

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

FOOTHILL_OPERATOR(aclnnIsPosInf, In(self, kNumberTypes), Out(out, kNumberTypes)) {
  return PlanIsInfinity(plan, HUGE_VAL, self, out);
}

FOOTHILL_OPERATOR(aclnnIsNegInf, In(self, kNumberTypes), Out(out, kNumberTypes)) {
  return PlanIsInfinity(plan, -HUGE_VAL, self, out);
}

// A floating-point number has its sign where an integer of its size does.
FOOTHILL_OPERATOR(aclnnSignbit, In(self, kNumberTypes), Out(out, kNumberTypes)) {
  View bits = self;
  if (kRealTypes.Contains(self.dtype)) {
    const int64_t size = SizeOf(self.dtype);
    bits.dtype = size == 2 ? DType::kInt16 : size == 4 ? DType::kInt32 : DType::kInt64;
  }
  return PlanComparison(plan, Relation::kLess, bits, ScalarArgument{Scalar::Integer(0)}, out);
}

}  // namespace foothill::elementwise
