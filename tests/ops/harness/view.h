#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/element.h"
#include "harness/rng.h"

// Strided views, and the layouts in which the suite presents a tensor.
namespace foothill::test {

using Shape = std::vector<int64_t>;

int64_t Count(const Shape& shape);
std::string Describe(const Shape& shape);

// Strides and offset count elements from the start of a buffer. No element lies before that start.
struct View {
  aclDataType dtype = ACL_FLOAT;
  Shape shape;
  Shape strides;
  int64_t offset = 0;
  int buffer = 0;  // Views with the same number share memory.
  aclFormat format = ACL_FORMAT_ND;

  // Gives the view a new shape, in row-major order from the start of the buffer.
  void Reshape(Shape new_shape);
  // The bytes from the start of the buffer to the end of the last element.
  int64_t Reach() const;
  View WithAxisLast(int64_t axis) const;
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
