#pragma once

#include "plan/complex.h"

// The value that a tensor is filled with, which may be complex.
namespace foothill::movement {

struct Filler {
  // Whether a Fill step with the real part alone would give another value.
  bool NeedsImaginary() const;

  Scalar real;
  Scalar imaginary;
};

// As ReadElement, for each part. A target that is not complex needs an imaginary part of 0, except
// that either part makes a BOOL true.
Status ReadFiller(const ScalarArgument& scalar, const View& target, Filler* filler);

void AddFill(PlanBuilder& plan, const Filler& filler, const View& target);

// A view of this shape and dtype in which every element is the filler. It takes the memory of one.
Status AddFilled(PlanBuilder& plan, const Filler& filler, DType dtype, const Shape& shape,
                 View* view);

// The value as an element of a dtype whose range has it.
Scalar AsElement(const Scalar& value, DType dtype);

}  // namespace foothill::movement
