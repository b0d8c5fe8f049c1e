#include "plan/checks.h"

#include <algorithm>

namespace foothill {

Status CheckSameDType(const View& view, const View& model) {
  if (view.dtype == model.dtype) return {};
  return Invalid(view.name, " has dtype ", view.dtype, "; expected ", model.dtype,
                 ", the dtype of ", model.name);
}

Status CheckSameShape(const View& view, const View& model) {
  if (view.shape == model.shape) return {};
  return CheckShape(view, model.shape, Concat("the shape of ", model.name).c_str());
}

Status CheckShape(const View& view, const Shape& expected, const char* reason) {
  if (view.shape == expected) return {};
  return Invalid(view.name, " has shape ", view.shape, "; expected ", expected, ", ", reason);
}

Status ResolveAxis(int64_t dim, const View& view, int* axis) {
  const int rank = std::max(view.shape.rank, 1);
  if (dim < -rank || dim >= rank) {
    return Invalid("dim is ", dim, "; expected a value in the range ", -rank, "..", rank - 1,
                   ", since ", view.name, " has shape ", view.shape);
  }
  *axis = static_cast<int>(dim < 0 ? dim + rank : dim);
  return {};
}

Status ResolveAxes(const IntArray& dims, const View& view, uint32_t* axes) {
  const int rank = std::max(view.shape.rank, 1);
  *axes = dims.empty() ? (1U << rank) - 1 : 0;
  for (const int64_t dim : dims) {
    if (dim < -rank || dim >= rank) {
      return Invalid(dims.name, " holds ", dim, "; expected values in the range ", -rank, "..",
                     rank - 1, ", since ", view.name, " has shape ", view.shape);
    }
    const int64_t axis = dim < 0 ? dim + rank : dim;
    if ((*axes >> axis & 1) != 0) {
      return Invalid(dims.name, " names axis ", axis, " twice; expected distinct axes");
    }
    *axes |= 1U << axis;
  }
  return {};
}

Status CheckRank(const View& view, int least, int most) {
  if (view.shape.rank >= least && view.shape.rank <= most) return {};
  return Invalid(view.name, " has shape ", view.shape, "; expected rank ", least,
                 least == most ? "" : Concat(" to ", most));
}

Status CheckOneElement(const View& view) {
  if (view.shape.Count() == 1) return {};
  return Invalid(view.name, " has shape ", view.shape, "; expected one element");
}

Status BroadcastShape(std::span<const View> views, Shape* shape) {
  *shape = views[0].shape;
  for (size_t i = 1; i < views.size(); ++i) {
    const Shape& next = views[i].shape;
    if (next == *shape) continue;
    const Shape before = *shape;
    shape->rank = std::max(before.rank, next.rank);
    for (int back = 1; back <= shape->rank; ++back) {
      const int64_t m = back <= before.rank ? before[before.rank - back] : 1;
      const int64_t n = back <= next.rank ? next[next.rank - back] : 1;
      if (m != n && m != 1 && n != 1) {
        return Invalid(views[i].name, " has shape ", next,
                       "; expected a shape that broadcasts with ", before, ", the shape of ",
                       i == 1 ? views[0].name : "the inputs before it");
      }
      shape->sizes[shape->rank - back] = m == 1 ? n : m;
    }
  }
  return {};
}

Status CheckBroadcastsTo(const View& view, const View& model) {
  const int added = model.shape.rank - view.shape.rank;
  bool fits = added >= 0;
  for (int axis = 0; fits && axis < view.shape.rank; ++axis) {
    fits = view.shape[axis] == 1 || view.shape[axis] == model.shape[added + axis];
  }
  if (fits) return {};
  return Invalid(view.name, " has shape ", view.shape, "; expected one that broadcasts to ",
                 model.shape, ", the shape of ", model.name);
}

}  // namespace foothill
