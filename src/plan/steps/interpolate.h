#pragma once

#include "base/dtype.h"
#include "plan/steps/operands.h"
#include "plan/steps/resample.h"
#include "plan/steps/traits.h"

namespace foothill {

// Resizes one axis, which multiplies each slice by a banded matrix. The gradient multiplies by its
// transpose, so the input then has the resized axis and the output the original one. Positions are
// rounded to the compute type, and the terms of a sum are added in rising order.
struct Interpolate {
  static constexpr Traits kTraits = {.in_place = false};

  int axis = 0;
  Resizing resizing;
  bool transposed = false;
  DType compute_type = DType::kFloat;  // or DOUBLE
};

inline bool Fits(const Operands& x, const Interpolate& kind) {
  return x.Count(1, 1) && x.HasAxis(kind.axis) && x.AgreeBeside(1U << kind.axis) &&
         !x.in[0].Empty();
}

}  // namespace foothill
