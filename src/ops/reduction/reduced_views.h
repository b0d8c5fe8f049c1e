#pragma once

#include "api/operator.h"

// Shapes and views for the operators that PlanBuilder::Reduce does not serve in one call.
namespace foothill {

// The shape of self with length 1 along the axes.
inline Shape KeptShape(const View& self, Axes axes) {
  Shape kept = self.shape;
  for (int axis = 0; axis < kept.rank; ++axis) {
    if ((axes.bits >> axis & 1) != 0) kept.sizes[axis] = 1;
  }
  return kept;
}

// Checks the shape of `out` as PlanBuilder::Reduce does.
inline Status CheckReducedShape(const View& out, const View& self, Axes axes) {
  Shape expected = KeptShape(self, axes);
  for (int axis = self.shape.rank - 1; axis >= 0 && !axes.keep; --axis) {
    if ((axes.bits >> axis & 1) != 0) expected = expected.Without(axis);
  }
  if (expected.rank == 0 && out.shape == Shape::Of({1})) return {};
  return CheckShape(out, expected, "the shape of the input once it is reduced");
}

// A view of the reduced shape, as one that broadcasts against self.
inline View BesideSlices(const View& reduced, const View& self, Axes axes) {
  return reduced.Reshape(KeptShape(self, axes)).value_or(reduced);
}

// Gives a view one axis. If its strides do not allow that, it becomes a copy.
inline Status Flatten(PlanBuilder& plan, View* view) {
  const Shape line = Shape::Of({view->shape.Count()});
  if (!view->Reshape(line)) FOOTHILL_TRY(plan.AddCopy(*view, view->dtype, view));
  *view = view->Reshape(line).value_or(*view);
  return {};
}

}  // namespace foothill
