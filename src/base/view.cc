#include "base/view.h"

#include <cstdlib>
#include <ostream>

namespace foothill {

int64_t Shape::Count() const {
  uint64_t count = 1;  // the other sizes of an empty shape may wrap it
  for (int axis = 0; axis < rank; ++axis) count *= sizes[axis];
  return static_cast<int64_t>(count);
}

Shape Shape::Without(int axis) const {
  Shape rest;
  for (int i = 0; i < rank; ++i) {
    if (i != axis) rest.sizes[rest.rank++] = sizes[i];
  }
  return rest;
}

std::ostream& operator<<(std::ostream& out, const Shape& shape) {
  out << '(';
  for (int axis = 0; axis < shape.rank; ++axis) out << (axis > 0 ? ", " : "") << shape[axis];
  return out << ')';
}

Extent View::Bytes() const {
  if (Empty()) return {};
  int64_t low = offset;
  int64_t high = offset;
  for (int axis = 0; axis < shape.rank; ++axis) {
    (strides[axis] < 0 ? low : high) += (shape[axis] - 1) * strides[axis];
  }
  const int size = SizeOf(dtype);
  return {low * size, (high + 1) * size};
}

bool View::MayOverlapItself() const {
  // Elements are distinct if each axis steps over everything that the finer axes reach.
  for (int axis = 0; axis < shape.rank; ++axis) {
    if (shape[axis] == 1) continue;
    const int64_t step = std::abs(strides[axis]);
    int64_t reach = 0;
    for (int other = 0; other < shape.rank; ++other) {
      const int64_t other_step = std::abs(strides[other]);
      if (other != axis && other_step <= step) reach += (shape[other] - 1) * other_step;
    }
    if (step <= reach) return true;
  }
  return false;
}

View View::BroadcastTo(const Shape& target) const {
  View wide = *this;
  wide.shape = target;
  wide.strides = {};
  const int added = target.rank - shape.rank;
  for (int axis = 0; axis < shape.rank; ++axis) wide.strides[added + axis] = strides[axis];
  return wide;
}

View View::Narrow(int axis, int64_t first, int64_t length) const {
  View part = *this;
  part.offset += first * strides[axis];
  part.shape.sizes[axis] = length;
  if (length == 1) part.strides[axis] = 0;
  return part;
}

View View::Unsqueeze(int axis) const {
  View wide = *this;
  for (int i = wide.shape.rank++; i > axis; --i) {
    wide.shape.sizes[i] = shape[i - 1];
    wide.strides[i] = strides[i - 1];
  }
  wide.shape.sizes[axis] = 1;
  wide.strides[axis] = 0;
  return wide;
}

View View::Dense() const {
  View dense = *this;
  int64_t step = 1;
  for (int axis = shape.rank - 1; axis >= 0; --axis) {
    dense.strides[axis] = shape[axis] == 1 ? 0 : step;
    step *= shape[axis];
  }
  return dense;
}

}  // namespace foothill
