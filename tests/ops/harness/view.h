#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/element.h"
#include "harness/rng.h"

// Strided views, and the layouts in which the suite presents a tensor.
namespace foothill::test {

using Shape = std::vector<int64_t>;

inline int64_t Count(const Shape& shape) {
  int64_t count = 1;
  for (const int64_t size : shape) count *= size;
  return count;
}

std::string Describe(const Shape& shape);
// The index of the element with this number in row-major order, and back.
Shape Unravel(const Shape& shape, int64_t number);
int64_t Ravel(const Shape& shape, const Shape& index);
// The shape that two shapes broadcast to.
Shape BroadcastOf(Shape longer, Shape shorter);
// What is left of a shape after a reduction along `axes`.
Shape ReducedShape(const Shape& shape, const Shape& axes, bool keep_dims);

// Strides and offset count elements from the start of a buffer. No element lies before that start.
struct View {
  aclDataType dtype = ACL_FLOAT;
  Shape shape = {};
  Shape strides = {};
  int64_t offset = 0;
  int buffer = 0;  // Views with the same number share memory.
  aclFormat format = ACL_FORMAT_ND;

  // Gives the view a new shape, in row-major order from the start of the buffer.
  void Reshape(Shape new_shape);
  // The bytes from the start of the buffer to the end of the last element.
  int64_t Reach() const;
  // `axes` are in ascending order.
  View WithAxesLast(const Shape& axes) const;
  View BroadcastTo(const Shape& target) const;
};

enum class Layout : uint8_t {
  kDense,
  kMisaligned,
  kPaddedRows,
  kStride2,
  kStride3,
  kTransposed,
  kReversedRows,
  kReversed,
  kScrambled,  // Axes permuted, stretched, padded and reversed at random.
  // The rest show one element in several places, so they are only for inputs.
  kRepeatedColumn,
  kRepeatedRow,
  kSlidingWindows,
};

const std::vector<Layout>& Layouts(bool written);

void Arrange(View& view, Layout layout, Rng& rng);

// These visit the view in row-major order.
Array Gather(const View& view, const uint8_t* buffer);
void Scatter(const Array& elements, const View& view, uint8_t* buffer);

}  // namespace foothill::test
