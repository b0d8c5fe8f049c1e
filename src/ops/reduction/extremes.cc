#include "aclnnop/aclnn_all.h"
#include "aclnnop/aclnn_amax.h"
#include "aclnnop/aclnn_any.h"
#include "aclnnop/aclnn_max.h"
#include "aclnnop/aclnn_min.h"
#include "api/operator.h"

namespace foothill {
namespace {

constexpr DTypeSet kVerdictTypes = {DType::kBool, DType::kUint8};

Status PlanExtreme(PlanBuilder& plan, const Reduction& extreme, Axes axes, const View& self,
                   const View& out) {
  Program p(self.dtype, ReduceTypeOf(self.dtype));
  return plan.Reduce(extreme, axes, p, p.Load(self), out);
}

Status PlanVerdict(PlanBuilder& plan, const Reduction& reduction, const View& self,
                   const IntArray& dim, bool keep, const View& out) {
  Axes axes = {.keep = keep};
  FOOTHILL_TRY(ResolveAxes(dim, self, &axes.bits));
  Program p(DType::kBool);
  return plan.Reduce(reduction, axes, p, p.Load(self, DType::kBool), out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnAmax, In(self, kNumberTypes), Ints(dim), Bool(keepDim),
                  Out(out, kNumberTypes)) {
  Axes axes = {.keep = keepDim};
  FOOTHILL_TRY(ResolveAxes(dim, self, &axes.bits));
  FOOTHILL_TRY(CheckSameDType(out, self));
  return PlanExtreme(plan, Reduction::Max(), axes, self, out);
}

FOOTHILL_OPERATOR(aclnnMax, In(self, kNumberTypes), Out(out, kNumberTypes)) {
  FOOTHILL_TRY(CheckSameDType(out, self));
  return PlanExtreme(plan, Reduction::Max(), kAllAxes, self, out);
}

FOOTHILL_OPERATOR(aclnnMin, In(self, kNumberTypes), Out(out, kNumberTypes)) {
  FOOTHILL_TRY(CheckSameDType(out, self));
  return PlanExtreme(plan, Reduction::Min(), kAllAxes, self, out);
}

// No elements have no extreme, but their product is 1 and their sum is 0.
FOOTHILL_OPERATOR(aclnnAll, In(self, kNumberTypes), Ints(dim), Bool(keepDim),
                  Out(out, kVerdictTypes)) {
  return PlanVerdict(plan, self.Empty() ? Reduction::Product() : Reduction::Min(), self, dim,
                     keepDim, out);
}

FOOTHILL_OPERATOR(aclnnAny, In(self, kNumberTypes), Ints(dim), Bool(keepDim),
                  Out(out, kVerdictTypes)) {
  return PlanVerdict(plan, self.Empty() ? Reduction::Sum() : Reduction::Max(), self, dim, keepDim,
                     out);
}

}  // namespace foothill
