#pragma once

#include "base/dtype.h"
#include "plan/steps/operands.h"

namespace foothill {

// Running sums along an axis, of elements that are first converted as in Reduce.
struct Scan {
  int axis = 0;
  DType compute_type = DType::kFloat;
};

inline bool Fits(const Operands& x, const Scan& scan) {
  return x.Count(1, 1) && x.OneShape() && x.HasAxis(scan.axis);
}

}  // namespace foothill
