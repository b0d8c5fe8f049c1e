#include "ops/movement/filler.h"

#include <cmath>

#include "ops/movement/checks.h"

namespace foothill::movement {

bool Filler::NeedsImaginary() const { return imaginary.real != 0 || std::signbit(imaginary.real); }

Status ReadFiller(const ScalarArgument& scalar, const View& target, Filler* filler) {
  FOOTHILL_TRY(ReadElement(scalar, target, &filler->real));
  if (IsComplex(target)) {
    return ReadElement({Scalar::Real(scalar.imaginary), scalar.name}, target, &filler->imaginary);
  }
  if (scalar.imaginary == 0) return {};
  if (target.dtype != DType::kBool) {
    return Invalid(scalar.name, " has the imaginary part ", scalar.imaginary,
                   "; expected 0, since ", target.name, " has dtype ", target.dtype);
  }
  filler->real = Scalar::Bool(true);
  return {};
}

void AddFill(PlanBuilder& plan, const Filler& filler, const View& target) {
  plan.Add(Fill{filler.real}, {}, {target});
  if (filler.NeedsImaginary()) plan.Add(Fill{filler.imaginary}, {}, {ImaginaryPart(target)});
}

Status AddFilled(PlanBuilder& plan, const Filler& filler, DType dtype, const Shape& shape,
                 View* view) {
  FOOTHILL_TRY(plan.AddTemporary("value", dtype, {}, view));
  AddFill(plan, filler, *view);
  *view = view->BroadcastTo(shape);
  return {};
}

Scalar AsElement(const Scalar& value, DType dtype) {
  if (dtype == DType::kBool) return Scalar::Bool(value.real != 0);
  if (kRealTypes.Contains(dtype)) return Scalar::Real(value.RoundedTo(dtype));
  if (value.kind != Scalar::Kind::kReal) return value;
  return Scalar::Integer(static_cast<int64_t>(value.real));
}

}  // namespace foothill::movement
