#include "ops/reduction/extremes.h"

#include "aclnnop/aclnn_all.h"
#include "aclnnop/aclnn_amax.h"
#include "aclnnop/aclnn_amin.h"
#include "aclnnop/aclnn_aminmax.h"
#include "aclnnop/aclnn_aminmax_all.h"
#include "aclnnop/aclnn_aminmax_dim.h"
#include "aclnnop/aclnn_any.h"
#include "aclnnop/aclnn_max.h"
#include "aclnnop/aclnn_min.h"
#include "api/operator.h"

namespace foothill {
namespace {

constexpr DTypeSet kVerdictTypes = {DType::kBool, DType::kUint8};

Status PlanBothExtremes(PlanBuilder& plan, Axes axes, const View& self, const View& min,
                        const View& max) {
  FOOTHILL_TRY(PlanExtreme(plan, Reduction::Min(), axes, self, min));
  return PlanExtreme(plan, Reduction::Max(), axes, self, max);
}

Status PlanVerdict(PlanBuilder& plan, const Reduction& reduction, const View& self,
                   const IntArray& dim, bool keep, const View& out) {
  Axes axes = {.keep = keep};
  FOOTHILL_TRY(ResolveAxes(dim, self, &axes.bits));
  Program p(DType::kBool);
  return plan.Reduce(reduction, axes, p, p.Load(self, DType::kBool), out);
}

}  // namespace

Status PlanExtreme(PlanBuilder& plan, const Reduction& extreme, Axes axes, const View& self,
                   const View& out) {
  FOOTHILL_TRY(CheckSameDType(out, self));
  Program p(self.dtype, ReduceTypeOf(self.dtype));
  return plan.Reduce(extreme, axes, p, p.Load(self), out);
}

FOOTHILL_OPERATOR(aclnnAmax, In(self, kNumberTypes), Ints(dim), Bool(keepDim),
                  Out(out, kNumberTypes)) {
  Axes axes = {.keep = keepDim};
  FOOTHILL_TRY(ResolveAxes(dim, self, &axes.bits));
  return PlanExtreme(plan, Reduction::Max(), axes, self, out);
}

FOOTHILL_OPERATOR(aclnnAmin, In(self, kNumberTypes), Ints(dim), Bool(keepDim),
                  Out(out, kNumberTypes)) {
  Axes axes = {.keep = keepDim};
  FOOTHILL_TRY(ResolveAxes(dim, self, &axes.bits));
  return PlanExtreme(plan, Reduction::Min(), axes, self, out);
}

FOOTHILL_OPERATOR(aclnnAminmax, In(self, kNumberTypes), Ints(dim), Bool(keepDim),
                  Out(min, kNumberTypes), Out(max, kNumberTypes)) {
  Axes axes = {.keep = keepDim};
  FOOTHILL_TRY(ResolveAxes(dim, self, &axes.bits));
  return PlanBothExtremes(plan, axes, self, min, max);
}

FOOTHILL_OPERATOR(aclnnAminmaxDim, In(self, kNumberTypes), Int(dim), Bool(keepDim),
                  Out(min, kNumberTypes), Out(max, kNumberTypes)) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  return PlanBothExtremes(plan, Axes::One(axis, keepDim), self, min, max);
}

FOOTHILL_OPERATOR(aclnnAminmaxAll, In(self, kNumberTypes), Out(min, kNumberTypes),
                  Out(max, kNumberTypes)) {
  return PlanBothExtremes(plan, kAllAxes, self, min, max);
}

FOOTHILL_OPERATOR(aclnnMax, In(self, kNumberTypes), Out(out, kNumberTypes)) {
  return PlanExtreme(plan, Reduction::Max(), kAllAxes, self, out);
}

FOOTHILL_OPERATOR(aclnnMin, In(self, kNumberTypes), Out(out, kNumberTypes)) {
  return PlanExtreme(plan, Reduction::Min(), kAllAxes, self, out);
}

// No elements have no extreme, but their product is 1 and their sum is 0.
FOOTHILL_OPERATOR(aclnnAll, In(self, kNumberTypes | kComplexTypes), Ints(dim), Bool(keepDim),
                  Out(out, kVerdictTypes)) {
  return PlanVerdict(plan, self.Empty() ? Reduction::Product() : Reduction::Min(), self, dim,
                     keepDim, out);
}

FOOTHILL_OPERATOR(aclnnAny, In(self, kNumberTypes | kComplexTypes), Ints(dim), Bool(keepDim),
                  Out(out, kVerdictTypes)) {
  return PlanVerdict(plan, self.Empty() ? Reduction::Sum() : Reduction::Max(), self, dim, keepDim,
                     out);
}

}  // namespace foothill
