#include "base/view.h"

#include <cstdlib>
#include <ostream>
#include <utility>

namespace foothill {

Shape Shape::Of(std::initializer_list<int64_t> sizes) {
  Shape shape;
  for (const int64_t size : sizes) shape.sizes[shape.rank++] = size;
  return shape;
}

bool Shape::CountFits() const {
  int64_t count = 1;
  bool overflows = false;
  for (int axis = 0; axis < rank; ++axis) {
    if (sizes[axis] == 0) return true;
    overflows |= __builtin_mul_overflow(count, sizes[axis], &count);
  }
  return !overflows;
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
  if (dtype == DType::kInt4) return {low >> 1, (high >> 1) + 1};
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

View View::Slice(int axis, int64_t first, int64_t length, int64_t step) const {
  View part = Narrow(axis, first, length);
  if (length > 1) part.strides[axis] *= step;
  return part;
}

View View::At(int axis, int64_t index) const {
  View part = Narrow(axis, index, 1);
  part.strides = Shape{shape.rank, strides}.Without(axis).sizes;
  part.shape = shape.Without(axis);
  return part;
}

View View::Transpose(int axis, int other) const {
  View turned = *this;
  std::swap(turned.shape.sizes[axis], turned.shape.sizes[other]);
  std::swap(turned.strides[axis], turned.strides[other]);
  return turned;
}

std::optional<View> View::Reshape(const Shape& target) const {
  if (target.Count() != shape.Count()) return {};
  View result = *this;
  result.shape = target;
  result.strides = {};
  if (Empty()) return result;

  // `run` elements, `stride` apart, are left of the axes from `next` on.
  int next = shape.rank;
  int64_t run = 1;
  int64_t stride = 0;
  for (int axis = target.rank - 1; axis >= 0; --axis) {
    if (target[axis] == 1) continue;
    while (run % target[axis] != 0) {
      if (shape[--next] == 1) continue;
      if (run == 1) stride = strides[next];
      if (strides[next] != stride * run) return {};
      run *= shape[next];
    }
    result.strides[axis] = stride;
    run /= target[axis];
    if (run > 1) stride *= target[axis];
  }
  return result;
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
