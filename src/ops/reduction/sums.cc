#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_cumsum.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_reduce_nansum.h"
#include "aclnnop/aclnn_reduce_sum.h"
#include "aclnnop/aclnn_trace.h"
#include "api/operator.h"
#include "ops/elementwise/interval.h"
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

Status PlanSum(PlanBuilder& plan, const View& self, Axes axes, DType dtype, const View& out) {
  return ForEachPart(plan, dtype, self, out, [&](const View& terms, const View& sums) {
    View input;
    FOOTHILL_TRY(ConvertToOutType(plan, sums.dtype, terms, sums, &input));
    Program p(sums.dtype, ReduceTypeOf(sums.dtype));
    return plan.Reduce(Reduction::Sum(), axes, p, p.Load(input), sums);
  });
}

Status PlanMean(PlanBuilder& plan, const View& self, Axes axes, DType dtype, const View& out) {
  return ForEachPart(plan, dtype, self, out, [&](const View& terms, const View& means) {
    // An element may overflow out's dtype although the mean does not.
    Program p(PromoteTypes(terms.dtype, means.dtype));
    return plan.Reduce(Reduction::Mean(), axes, p, p.Load(terms), means);
  });
}

}  // namespace

FOOTHILL_OPERATOR(aclnnReduceSum, In(self, kNumberTypes | kComplexTypes), Ints(dims),
                  Bool(keepDims), Type(dtype), Out(out, kNumberTypes | kComplexTypes)) {
  Axes axes = {.keep = keepDims};
  FOOTHILL_TRY(ResolveAxes(dims, self, &axes.bits));
  return PlanSum(plan, self, axes, dtype, out);
}

FOOTHILL_OPERATOR(aclnnReduceNansum, In(self, kNumberTypes), Ints(dim), Bool(keepDim), Type(dtype),
                  Out(out, kNumberTypes)) {
  Axes axes = {.keep = keepDim};
  FOOTHILL_TRY(ResolveAxes(dim, self, &axes.bits));
  // NaN becomes 0 when it is converted to an integer.
  if (!kRealTypes.Contains(self.dtype) || kIntegerTypes.Contains(out.dtype)) {
    return PlanSum(plan, self, axes, dtype, out);
  }
  FOOTHILL_TRY(CheckOutType(dtype, out));
  const bool gives_truths = dtype == DType::kBool;
  View input = self;
  if (!gives_truths) FOOTHILL_TRY(ConvertToOutType(plan, dtype, self, out, &input));
  Program p(dtype, ComputeTypeOf(gives_truths ? self.dtype : dtype));
  const Value x = p.Load(input);
  const Value term = elementwise::WhereIn(x, {Scalar::Real(-HUGE_VAL), Scalar::Real(HUGE_VAL)}, x);
  return plan.Reduce(Reduction::Sum(), axes, p, gives_truths ? Convert(term, dtype) : term, out);
}

FOOTHILL_OPERATOR(aclnnTrace, In(self, kArithmeticTypes | kComplexTypes),
                  Out(out, kArithmeticTypes | kComplexTypes)) {
  FOOTHILL_TRY(CheckRank(self, 2, 2));
  FOOTHILL_TRY(CheckCanStore(self.dtype, out));
  View diagonal = self;
  diagonal.shape = Shape::Of({std::min(self.shape[0], self.shape[1])});
  diagonal.strides = {diagonal.shape[0] > 1 ? self.strides[0] + self.strides[1] : 0};
  return PlanSum(plan, diagonal, kAllAxes, out.dtype, out);
}

FOOTHILL_OPERATOR(aclnnMean, In(self, kNumberTypes | kComplexTypes), Ints(dims), Bool(keepDim),
                  Type(dtype), Out(out, kRealTypes | kComplexTypes)) {
  Axes axes = {.keep = keepDim};
  FOOTHILL_TRY(ResolveAxes(dims, self, &axes.bits));
  return PlanMean(plan, self, axes, dtype, out);
}

FOOTHILL_OPERATOR(aclnnMeanV2, In(self, kNumberTypes | kComplexTypes), Ints(dim), Bool(keepDim),
                  Bool(noopWithEmptyAxes), Out(out, kRealTypes | kComplexTypes)) {
  if (noopWithEmptyAxes && dim.empty()) {
    FOOTHILL_TRY(CheckSameShape(out, self));
    return AddConversion(plan, self, out);
  }
  Axes axes = {.keep = keepDim};
  FOOTHILL_TRY(ResolveAxes(dim, self, &axes.bits));
  return PlanMean(plan, self, axes, out.dtype, out);
}

FOOTHILL_OPERATOR(aclnnCumsum, In(self, kNumberTypes | kComplexTypes), Int(dim), Type(dtype),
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
