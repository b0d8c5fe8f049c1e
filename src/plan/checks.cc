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

Status CheckBroadcast(const View& a, const View& b, const View& out) {
  Shape shape;
  shape.rank = std::max(a.shape.rank, b.shape.rank);
  for (int back = 1; back <= shape.rank; ++back) {
    const int64_t m = back <= a.shape.rank ? a.shape[a.shape.rank - back] : 1;
    const int64_t n = back <= b.shape.rank ? b.shape[b.shape.rank - back] : 1;
    if (m != n && m != 1 && n != 1) {
      return Invalid(b.name, " has shape ", b.shape, "; expected a shape that broadcasts with ",
                     a.shape, ", the shape of ", a.name);
    }
    shape.sizes[shape.rank - back] = m == 1 ? n : m;
  }
  return CheckShape(out, shape, "the broadcast shape of the inputs");
}

}  // namespace foothill
