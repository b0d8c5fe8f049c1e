#pragma once

#include <functional>

#include "harness/call.h"

// What the rows of this folder share.
namespace foothill::test {

// Numbers of every size, many of them at or next to a tie of some narrower dtype.
Distribution NearTies();

Real Converted(Real value, aclDataType from, aclDataType to);

// Declares `self`, of any dtype and any bits.
Argument& AnySelf(Call& c, Shape shape);
Argument& AnySelfRef(Call& c, Shape shape);
// Declares `out`, which must have the dtype of `self`.
Argument& OutLike(Call& c, const Argument& self, Shape shape);
// Declares the scalar `value` for a tensor of this dtype, and returns the element that it becomes.
Element AnyValue(Call& c, aclDataType dtype);

// Each element of `out` has the bits of element number source(its index) of `self`, or `filler` if
// that is negative. The function may change the index.
void ExpectMoved(Argument& out, const Argument& self, const std::function<int64_t(Shape&)>& source,
                 Element filler = {});

// The strides of a dense tensor of this shape.
Shape DenseStrides(const Shape& shape);
// For each element of a shape in row-major order, the sum of its coordinates times the strides.
Shape OffsetsOf(const Shape& shape, const Shape& strides);
// The same for the elements of a dense `source` that is broadcast to `shape`.
Shape BroadcastNumbers(const Shape& source, const Shape& shape);

// A rank of 0 counts as shape (1).
inline Shape AtLeast1D(const Shape& shape) { return shape.empty() ? Shape{1} : shape; }

}  // namespace foothill::test
