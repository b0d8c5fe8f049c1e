#pragma once

#include "base/dtype.h"

namespace foothill {

// Running sums along an axis, of elements that are first converted as in Reduce.
struct Scan {
  int axis = 0;
  DType compute_type = DType::kFloat;
};

}  // namespace foothill
