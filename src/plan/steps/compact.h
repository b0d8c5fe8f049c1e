#pragma once

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// Moves the elements of the first input for which the second, a BOOL mask of the same shape, is
// true to the start of a 1-D output, in row-major order. The output has room for every element.
// Their number becomes the launch's count, if the plan has a counted output.
struct Compact {
  static constexpr Traits kTraits = {.in_place = false, .writes_part = true};
};

inline bool Fits(const Operands& x, const Compact& /*compact*/) {
  return x.Count(2, 1) && x.OneDType() && x.rank() == 1 && x.in[1].dtype == DType::kBool &&
         x.in[1].shape == x.in[0].shape && x.out[0].shape[0] >= x.in[0].shape.Count();
}

}  // namespace foothill
