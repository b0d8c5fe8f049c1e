// A Scatter adds the gradients to planes of zeros.

#include "plan/lower/lower.h"

namespace foothill {

Status Lower(const Step& step, const PoolBackward& kind, PlanBuilder& plan) {
  const View& out = step.outputs[0];
  const int first = out.shape.rank - kind.axes;
  Shape planes = out.shape;
  for (; planes.rank > first + 1; planes = planes.Without(first + 1)) {
    planes.sizes[first] *= planes[first + 1];
  }
  View sums;
  FOOTHILL_TRY(plan.AddTemporary(out.name, kind.compute_type, planes, &sums));
  plan.Add(Fill{}, {}, {sums});
  Indexing indexing(1U << first, first, kind.axes);
  indexing.ignored = -1;
  if (!step.inputs[0].Empty()) plan.Add(Scatter{indexing, ScatterOp::kAdd}, step.inputs, {sums});
  plan.Add(Copy{}, {*sums.Reshape(out.shape)}, {out});
  return {};
}

}  // namespace foothill
