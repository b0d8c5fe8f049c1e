#include "ops/reduction/norm.h"

#include <cmath>

#include "aclnnop/aclnn_linalg_vector_norm.h"
#include "aclnnop/aclnn_norm.h"
#include "ops/reduction/dtype_argument.h"
#include "plan/complex.h"

namespace foothill {

Status PlanNorm(PlanBuilder& plan, const View& self, const ScalarArgument& power, Axes axes,
                const View& out) {
  const double p = power.real;
  if (std::isnan(p)) return Invalid(power.name, " is NaN; expected a number");
  for (int axis = 0; axis < self.shape.rank && (p < 0 || std::isinf(p)); ++axis) {
    if ((axes.bits >> axis & 1) == 0 || self.shape[axis] > 0) continue;
    return Invalid(power.name, " is ", p, "; expected a finite value of 0 or more, since ",
                   self.name, " has shape ", self.shape, " and no elements along axis ", axis);
  }
  if (IsComplex(self)) {
    // Both tensors count in the promotion, whatever their ranks.
    ComplexProgram program({self.AtLeast1D(), out.AtLeast1D()}, out);
    const Value size = Abs(program.Load(self));
    FOOTHILL_TRY(plan.Reduce(Reduction::Norm(p), axes, program.program(), size, RealPart(out)));
    if (IsComplex(out)) plan.Add(Fill{}, {}, {ImaginaryPart(out)});
    return {};
  }
  if (IsComplex(out)) {
    return Invalid(out.name, " has dtype ", out.dtype, "; expected one of ", kRealTypes, ", since ",
                   self.name, " is not complex");
  }
  Program program(PromoteTypes(self.dtype, out.dtype));
  return plan.Reduce(Reduction::Norm(p), axes, program, program.Load(self), out);
}

Status CheckNormType(const char* name, DType dtype, const View& self) {
  const DType least = PartTypeOf(self.dtype);
  if (PromoteTypes(least, dtype) == dtype) return {};
  return Invalid(name, " asks for a norm in ", dtype, "; expected ", least, ", the dtype of ",
                 self.name, ", or a wider one");
}

FOOTHILL_OPERATOR(aclnnNorm, In(self, kRealTypes | kComplexTypes), Scalar(p), Ints(dims),
                  Bool(keepDim), Out(out, kRealTypes | kComplexTypes)) {
  Axes axes = {.keep = keepDim};
  FOOTHILL_TRY(ResolveAxes(dims, self, &axes.bits));
  return PlanNorm(plan, self, p, axes, out);
}

FOOTHILL_OPERATOR(aclnnLinalgVectorNorm, In(self, kRealTypes | kComplexTypes), Scalar(ord),
                  Ints(dim), Bool(keepDim), Type(dtype), Out(out, kRealTypes | kComplexTypes)) {
  Axes axes = {.keep = keepDim};
  FOOTHILL_TRY(ResolveAxes(dim, self, &axes.bits));
  FOOTHILL_TRY(CheckOutType(dtype, out));
  FOOTHILL_TRY(CheckNormType("dtype", dtype, self));
  return PlanNorm(plan, self, ord, axes, out);
}

}  // namespace foothill
