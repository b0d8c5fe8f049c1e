#pragma once

#include <cstdint>
#include <initializer_list>

#include "plan/builder.h"
#include "plan/parameter.h"

// What the planners of pooling share.
namespace foothill {

// An array that sets one field of both sides of a window.
struct SideArray {
  const IntArray& values;
  int64_t Pool::Side::*field;
  bool may_be_empty = true;  // which leaves the field as it is
  bool may_have_four = false;
};

// Sets the sides of `pool`, and gives the shape that has an element for each window of `self`. The
// first array is the kernel's.
Status ReadWindows(std::initializer_list<SideArray> arrays, bool ceil_mode, const View& self,
                   Pool* pool, Shape* pooled);

// `self` as the input of a Pool step, which may take a copy.
Status AddPoolInput(PlanBuilder& plan, const View& self, DType compute_type, View* input);

}  // namespace foothill
