#include "aclnnop/aclnn_cumsum.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_reduce_sum.h"
#include "api/operator.h"
#include "ops/reduction/dtype_argument.h"
#include "plan/complex.h"

namespace foothill {
namespace {

// Calls add(part of self, part of out), for an operation that treats each part on its own.
template <class Add>
Status ForEachPart(PlanBuilder& plan, DType dtype, const View& self, const View& out,
                   const Add& add) {
  FOOTHILL_TRY(CheckOutType(dtype, out));
  if (!AnyComplex(self, out)) return add(self, out);
  if (dtype == DType::kBool) {
    View truths;
    FOOTHILL_TRY(plan.AddTemporary(self.name, dtype, self.shape, &truths));
    FOOTHILL_TRY(AddConversion(plan, self, truths));
    return add(truths, out);
  }
  FOOTHILL_TRY(add(RealPart(self), RealPart(out)));
  if (!IsComplex(out)) return {};
  if (IsComplex(self)) return add(ImaginaryPart(self), ImaginaryPart(out));
  plan.Add(Fill{}, {}, {ImaginaryPart(out)});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnReduceSum, In(self, kNumberTypes | kComplexTypes), Ints(dims),
                  Bool(keepDims), Type(dtype), Out(out, kNumberTypes | kComplexTypes)) {
  Axes axes = {.keep = keepDims};
  FOOTHILL_TRY(ResolveAxes(dims, self, &axes.bits));
  return ForEachPart(plan, dtype, self, out, [&](const View& terms, const View& sums) {
    View input;
    FOOTHILL_TRY(ConvertToOutType(plan, sums.dtype, terms, sums, &input));
    Program p(sums.dtype, ReduceTypeOf(sums.dtype));
    return plan.Reduce(Reduction::Sum(), axes, p, p.Load(input), sums);
  });
}

FOOTHILL_OPERATOR(aclnnMean, In(self, kNumberTypes | kComplexTypes), Ints(dims), Bool(keepDim),
                  Type(dtype), Out(out, kRealTypes | kComplexTypes)) {
  Axes axes = {.keep = keepDim};
  FOOTHILL_TRY(ResolveAxes(dims, self, &axes.bits));
  return ForEachPart(plan, dtype, self, out, [&](const View& terms, const View& means) {
    // An element may overflow out's dtype although the mean does not.
    Program p(PromoteTypes(terms.dtype, means.dtype));
    return plan.Reduce(Reduction::Mean(), axes, p, p.Load(terms), means);
  });
}

FOOTHILL_CPU_OPERATOR(aclnnCumsum, In(self, kNumberTypes | kComplexTypes), Int(dim), Type(dtype),
                      Out(out, kArithmeticTypes | kComplexTypes)) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  FOOTHILL_TRY(CheckSameShape(out, self));
  return ForEachPart(plan, dtype, self, out, [&](const View& terms, const View& sums) {
    View input;
    FOOTHILL_TRY(ConvertToOutType(plan, sums.dtype, terms, sums, &input));
    plan.Add(Scan{axis, ReduceTypeOf(sums.dtype)}, {input.AtLeast1D()}, {sums.AtLeast1D()});
    return Status();
  });
}

}  // namespace foothill
