// Whether two tensors are equal, or nearly so.

#include <cmath>

#include "aclnnop/aclnn_equal.h"
#include "aclnnop/aclnn_isclose.h"
#include "ops/comparison/relations.h"

namespace foothill::elementwise {
namespace {

struct Tolerance {
  // `distance` is |a - b| and `size` is |b|. A Number is a Value or a Complex.
  template <class Number>
  Value Admits(const Number& a, const Number& b, const Value& distance, const Value& size) const {
    const Value most =
        Apply(Opcode::kAffine, {size}, {Scalar::Real(relative), Scalar::Real(absolute)});
    const Value close = (a == b) | ((distance <= most) & (distance < HUGE_VAL));
    // NOLINTNEXTLINE(misc-redundant-expression): only NaN differs from itself
    return equal_nan ? close | !((a == a) | (b == b)) : close;
  }

  double relative;
  double absolute;
  bool equal_nan;
};

// Each magnitude nearly fills a program.
Status PlanComplexIsClose(PlanBuilder& plan, const Tolerance& tolerance, const View& self,
                          const View& other, const View& out) {
  const DType type = PartTypeOf(self.dtype);
  View distance, size;
  FOOTHILL_TRY(AddBroadcastTemporary(plan, type, self, other, &distance));
  FOOTHILL_TRY(plan.AddTemporary(other.name, type, other.shape, &size));
  ComplexProgram difference({self, other}, distance);
  const Complex minuend = difference.Load(self);
  FOOTHILL_TRY(difference.Map(plan, Abs(minuend - difference.Load(other))));
  FOOTHILL_TRY(MapComplex(plan, Abs, other, size));
  ComplexProgram p({self, other}, out);
  const Complex a = p.Load(self);
  const Complex b = p.Load(other);
  return p.Map(plan, tolerance.Admits(a, b, p.Load(distance).real, p.Load(size).real));
}

}  // namespace

FOOTHILL_OPERATOR(aclnnIsClose, In(self, kNumberTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes), Real(rtol), Real(atol), Bool(equalNan),
                  Out(out, kNumberTypes)) {
  FOOTHILL_TRY(CheckSameDType(other, self));
  if (!(rtol >= 0)) return Invalid("rtol is ", rtol, "; expected at least 0");
  if (!(atol >= 0)) return Invalid("atol is ", atol, "; expected at least 0");
  const Tolerance tolerance = {rtol, atol, equalNan};
  if (IsComplex(self)) return PlanComplexIsClose(plan, tolerance, self, other, out);
  const bool is_real = kRealTypes.Contains(self.dtype);
  // Different INT64 values may be the same double.
  if (!is_real && rtol == 0 && atol == 0)
    return PlanComparison(plan, Relation::kEqual, self, other, out);
  Program p(is_real ? self.dtype : DType::kDouble);
  const Value a = p.Load(self);
  const Value b = p.Load(other);
  return plan.Map(p, tolerance.Admits(a, b, Abs(a - b), Abs(b)), out);
}

FOOTHILL_OPERATOR(aclnnEqual, In(self, kNumberTypes | kComplexTypes),
                  In(other, kNumberTypes | kComplexTypes), Out(out, kNumberTypes)) {
  FOOTHILL_TRY(CheckOneElement(out));
  const View verdict = *out.Reshape({});
  if (self.shape != other.shape || self.Empty()) {
    plan.Add(Fill{Scalar::Bool(self.shape == other.shape)}, {}, {verdict});
    return {};
  }
  if (AnyComplex(self, other)) {
    ComplexProgram p({self, other}, out);
    const Complex z = p.Load(self);
    return plan.Reduce(Reduction::Min(), kAllAxes, p.program(), z == p.Load(other), verdict);
  }
  const DType common = ResultType(self, other);
  View a = self;
  View b = other;
  FOOTHILL_TRY(ConvertInput(plan, common, &a));
  FOOTHILL_TRY(ConvertInput(plan, common, &b));
  Program p(common);
  return plan.Reduce(Reduction::Min(), kAllAxes, p, p.Load(a) == p.Load(b), verdict);
}

}  // namespace foothill::elementwise
