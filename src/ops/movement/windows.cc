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

Status MeasureWindows(const View& self, std::span<const Window> windows, Shape* shape) {
  const int count = static_cast<int>(windows.size());
  const int first = self.shape.rank - count;
  *shape = self.shape;
  shape->rank += count;
  for (int axis = first; axis < self.shape.rank; ++axis) {
    const Window& window = windows[axis - first];
    int64_t length = window.padding;
    int64_t reach = window.size - 1;
    FOOTHILL_TRY(CheckedMulAdd("padding", 2, self.shape[axis], &length));
    FOOTHILL_TRY(CheckedMulAdd("dilation", window.dilation, 1, &reach));
    if (reach > length) {
      return Invalid("the kernel spans ", reach, " elements of axis ", axis, "; expected at most ",
                     length, ", the length of ", self.name, " with its padding");
    }
    shape->sizes[axis] = window.size;
    shape->sizes[axis + count] = (length - reach) / window.stride + 1;
  }
  return {};
}

View Unfold(const View& padded, std::span<const Window> windows, const Shape& shape) {
  const int count = static_cast<int>(windows.size());
  const int first = padded.shape.rank - count;
  View unfolded = padded;
  unfolded.shape.rank += count;
  for (int axis = first; axis < padded.shape.rank; ++axis) {
    const Window& window = windows[axis - first];
    unfolded.strides[axis + count] = padded.strides[axis];
    unfolded = unfolded.Slice(axis, 0, window.size, window.dilation)
                   .Slice(axis + count, 0, shape[axis + count], window.stride);
  }
  return unfolded;
}

}  // namespace foothill::movement
