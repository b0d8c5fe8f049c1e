#include "ops/movement/windows.h"

#include "ops/movement/checks.h"

namespace foothill::movement {

void AddPadded(PlanBuilder& plan, const View& self, const Shape& corner, const Scalar& filler,
               View out) {
  for (int axis = 0; axis < out.shape.rank && !out.Empty(); ++axis) {
    const int64_t end = corner[axis] + self.shape[axis];
    if (corner[axis] > 0) plan.Add(Fill{filler}, {}, {out.Narrow(axis, 0, corner[axis])});
    if (end < out.shape[axis]) {
      plan.Add(Fill{filler}, {}, {out.Narrow(axis, end, out.shape[axis] - end)});
    }
    out = out.Narrow(axis, corner[axis], self.shape[axis]);
  }
  plan.Add(Copy{}, {self}, {out});
}

Status Unfold(PlanBuilder& plan, const View& self, std::span<const Window> windows,
              const Scalar& filler, View* unfolded) {
  const int count = static_cast<int>(windows.size());
  const int first = self.shape.rank - count;
  Shape shape = self.shape;
  Shape corner = {shape.rank, {}};
  Shape places = corner;
  for (int axis = first; axis < shape.rank; ++axis) {
    const Window& window = windows[axis - first];
    int64_t length = corner.sizes[axis] = window.padding;
    int64_t reach = window.size - 1;
    FOOTHILL_TRY(CheckedMulAdd("padding", 2, shape[axis], &length));
    FOOTHILL_TRY(CheckedMulAdd("dilation", window.dilation, 1, &reach));
    if (reach > length) {
      return Invalid("the kernel spans ", reach, " elements of axis ", axis, "; expected at most ",
                     length, ", the length of ", self.name, " with its padding");
    }
    shape.sizes[axis] = length;
    places.sizes[axis] = (length - reach) / window.stride + 1;
  }

  View padded = self;
  if (shape != self.shape) {
    FOOTHILL_TRY(plan.AddTemporary(self.name, self.dtype, shape, &padded));
    AddPadded(plan, self, corner, filler, padded);
  }
  *unfolded = padded;
  unfolded->shape.rank += count;
  for (int axis = first; axis < shape.rank; ++axis) {
    const Window& window = windows[axis - first];
    unfolded->strides[axis + count] = padded.strides[axis];
    *unfolded = unfolded->Slice(axis, 0, window.size, window.dilation)
                    .Slice(axis + count, 0, places[axis], window.stride);
  }
  return {};
}

}  // namespace foothill::movement
