#include "harness/view.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace foothill::test {
namespace {

// The axes from the innermost in memory to the outermost.
Shape AxisOrder(int64_t rank, Layout layout, Rng& rng) {
  Shape order(rank);
  std::iota(order.begin(), order.end(), 0);
  if (layout != Layout::kTransposed) std::reverse(order.begin(), order.end());
  if (layout == Layout::kScrambled) {
    for (int64_t i = 1; i < rank; ++i) std::swap(order[i], order[rng.Below(i + 1)]);
  }
  return order;
}

void Reverse(View& view, int64_t axis) {
  view.offset += std::max<int64_t>(view.shape[axis] - 1, 0) * view.strides[axis];
  view.strides[axis] = -view.strides[axis];
}

// Calls `copy` with the byte offset and byte step of each row in the buffer, the byte offset of the
// row in a dense array, and its length.
void ForEachRow(const View& view,
                const std::function<void(int64_t, int64_t, int64_t, int64_t)>& copy) {
  const int64_t size = SizeOf(view.dtype);
  const int64_t count = Count(view.shape);
  const int64_t length = view.shape.empty() ? 1 : view.shape.back();
  const int64_t step = view.shape.empty() ? 1 : view.strides.back();
  Shape index(view.shape.size());
  int64_t position = view.offset;
  for (int64_t done = 0; done < count; done += length) {
    copy(position * size, step * size, done * size, length);
    for (int64_t axis = std::ssize(index) - 2; axis >= 0; --axis) {
      position += view.strides[axis];
      if (++index[axis] < view.shape[axis]) break;
      position -= view.strides[axis] * std::exchange(index[axis], 0);
    }
  }
}

}  // namespace

std::string Describe(const Shape& shape) {
  std::string text;
  for (const int64_t size : shape) text += (text.empty() ? "" : ",") + std::to_string(size);
  return '(' + text + ')';
}

Shape Unravel(const Shape& shape, int64_t number) {
  Shape index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; number /= shape[axis]) {
    index[axis] = number % shape[axis];
  }
  return index;
}

int64_t Ravel(const Shape& shape, const Shape& index) {
  int64_t number = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) number = number * shape[axis] + index[axis];
  return number;
}

Shape BroadcastOf(Shape longer, Shape shorter) {
  if (longer.size() < shorter.size()) longer.swap(shorter);
  for (size_t back = 1; back <= shorter.size(); ++back) {
    if (longer.end()[-back] == 1) longer.end()[-back] = shorter.end()[-back];
  }
  return longer;
}

Shape ReducedShape(const Shape& shape, const Shape& axes, bool keep_dims) {
  Shape result;
  for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
    const bool reduced = std::count(axes.begin(), axes.end(), axis) > 0;
    if (!reduced || keep_dims) result.push_back(reduced ? 1 : shape[axis]);
  }
  return result;
}

void View::Reshape(Shape new_shape) {
  shape = std::move(new_shape);
  Rng unused(0);
  Arrange(*this, Layout::kDense, unused);
}

int64_t View::Reach() const {
  if (Count(shape) == 0) return 0;
  int64_t last = offset;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    last += (shape[axis] - 1) * std::max<int64_t>(strides[axis], 0);
  }
  return (last + 1) * SizeOf(dtype);
}

View View::WithAxesLast(const Shape& axes) const {
  View moved = *this;
  for (int64_t done = 0; done < std::ssize(axes) && !shape.empty(); ++done) {
    for (Shape* list : {&moved.shape, &moved.strides}) {
      const auto place = list->begin() + axes[done] - done;
      std::rotate(place, place + 1, list->end());
    }
  }
  return moved;
}

View View::BroadcastTo(const Shape& target) const {
  View wide = *this;
  wide.shape = target;
  wide.strides.assign(target.size(), 0);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != 1) wide.strides[target.size() - shape.size() + axis] = strides[axis];
  }
  return wide;
}

const std::vector<Layout>& Layouts(bool written) {
  const auto up_to = [](Layout last) {
    std::vector<Layout> layouts;
    for (int i = 0; i <= static_cast<int>(last); ++i) layouts.push_back(static_cast<Layout>(i));
    return layouts;
  };
  static const std::vector<Layout> writable = up_to(Layout::kScrambled);
  static const std::vector<Layout> readable = up_to(Layout::kSlidingWindows);
  return written ? writable : readable;
}

void Arrange(View& view, Layout layout, Rng& rng) {
  const int64_t rank = std::ssize(view.shape);
  const auto by_chance = [&] { return layout == Layout::kScrambled && rng.Chance(0.3); };
  view.offset = layout == Layout::kMisaligned || by_chance() ? 1 + 2 * rng.Below(4) : 0;
  view.strides.assign(rank, 0);

  int64_t stride = 1;
  if (layout == Layout::kStride2 || by_chance()) stride = 2;
  if (layout == Layout::kStride3) stride = 3;
  for (const int64_t axis : AxisOrder(rank, layout, rng)) {
    const bool last = axis == rank - 1;
    if (layout == Layout::kRepeatedColumn && last) continue;
    if (layout == Layout::kRepeatedRow && axis == 0) continue;
    view.strides[axis] = stride;
    if (layout != Layout::kSlidingWindows) stride *= std::max<int64_t>(view.shape[axis], 1);
    if ((layout == Layout::kPaddedRows && last) || by_chance()) stride += 1 + rng.Below(5);
    if (layout == Layout::kReversed || (layout == Layout::kReversedRows && last) || by_chance()) {
      Reverse(view, axis);
    }
  }
}

Array Gather(const View& view, const uint8_t* buffer) {
  Array elements(view.dtype, Count(view.shape));
  const int64_t size = SizeOf(view.dtype);
  ForEachRow(view, [&](int64_t row, int64_t step, int64_t dense, int64_t length) {
    CopyElements(elements.data() + dense, size, buffer + row, step, length, size);
  });
  return elements;
}

void Scatter(const Array& elements, const View& view, uint8_t* buffer) {
  const int64_t size = SizeOf(view.dtype);
  ForEachRow(view, [&](int64_t row, int64_t step, int64_t dense, int64_t length) {
    CopyElements(buffer + row, step, &elements.bytes()[dense], size, length, size);
  });
}

}  // namespace foothill::test
