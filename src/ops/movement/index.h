#pragma once

#include "base/view.h"

namespace foothill::movement {

// A 1-D index as a Gather or a Scatter takes it: along `axis` of `shape`, repeated along the rest.
inline View Spread(View index, int axis, const Shape& shape) {
  const int64_t stride = index.strides[0];
  index.shape = shape;
  index.strides = {};
  index.strides[axis] = stride;
  return index;
}

}  // namespace foothill::movement
