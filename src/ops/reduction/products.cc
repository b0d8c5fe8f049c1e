#include "aclnnop/aclnn_cumprod.h"
#include "aclnnop/aclnn_prod.h"
#include "api/operator.h"
#include "ops/reduction/dtype_argument.h"
#include "ops/reduction/reduced_views.h"
#include "plan/complex.h"

namespace foothill {
namespace {

// As ConvertToOutType, but either dtype may be complex.
Status ConvertFactors(PlanBuilder& plan, DType dtype, const View& self, const View& out,
                      View* factors) {
  if (!AnyComplex(self, out) || self.dtype == dtype) {
    return ConvertToOutType(plan, dtype, self, out, factors);
  }
  FOOTHILL_TRY(CheckOutType(dtype, out));
  FOOTHILL_TRY(plan.AddTemporary(self.name, dtype, self.shape, factors));
  return AddConversion(plan, self, *factors);
}

// The product of real factors, or of complex ones along a single axis.
Status PlanProduct(PlanBuilder& plan, const View& factors, int axis, Axes axes, const View& out) {
  if (!IsComplex(out)) {
    Program p(out.dtype, ReduceTypeOf(out.dtype));
    return plan.Reduce(Reduction::Product(), axes, p, p.Load(factors), out);
  }
  FOOTHILL_TRY(CheckReducedShape(out, factors, axes));
  if (factors.Empty()) {
    plan.Add(Fill{Scalar::Integer(1)}, {}, {RealPart(out)});
    plan.Add(Fill{}, {}, {ImaginaryPart(out)});
  } else {
    plan.Add(Scan{axis, out.dtype, ReduceOp::kProduct}, {factors.AtLeast1D()},
             {BesideSlices(out, factors, axes).AtLeast1D()});
  }
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnProd, In(self, kNumberTypes | kComplexTypes), Type(dtype),
                  Out(out, kNumberTypes | kComplexTypes)) {
  View factors;
  FOOTHILL_TRY(ConvertFactors(plan, dtype, self, out, &factors));
  if (IsComplex(out)) FOOTHILL_TRY(Flatten(plan, &factors));
  return PlanProduct(plan, factors, 0, kAllAxes, out);
}

FOOTHILL_OPERATOR(aclnnProdDim, In(self, kNumberTypes | kComplexTypes), Int(dim), Bool(keepDim),
                  Type(dtype), Out(out, kNumberTypes | kComplexTypes)) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  View factors;
  FOOTHILL_TRY(ConvertFactors(plan, dtype, self, out, &factors));
  return PlanProduct(plan, factors, axis, Axes::One(axis, keepDim), out);
}

FOOTHILL_OPERATOR(aclnnCumprod, In(self, kNumberTypes | kComplexTypes), Scalar(dim), Type(dtype),
                  Out(out, kArithmeticTypes | kComplexTypes)) {
  if (dim.kind != Scalar::Kind::kInteger) {
    return Invalid("dim is ", dim.real, " and has no integer dtype; expected an integer");
  }
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim.integer, self, &axis));
  FOOTHILL_TRY(CheckSameShape(out, self));
  View factors;
  FOOTHILL_TRY(ConvertFactors(plan, dtype, self, out, &factors));
  plan.Add(Scan{axis, IsComplex(dtype) ? dtype : ReduceTypeOf(dtype), ReduceOp::kProduct},
           {factors.AtLeast1D()}, {out.AtLeast1D()});
  return {};
}

}  // namespace foothill
