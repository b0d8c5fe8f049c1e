#pragma once

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// Writes the coordinates of the input's elements that are not 0 to the first columns of an INT64
// matrix, in row-major order. The matrix has a row for each axis, and room for every element. Their
// number becomes the launch's count.
struct Nonzero {
  static constexpr Traits kTraits = {.in_place = false, .writes_part = true};
  // Whether each row starts right after the used part of the one before, as if the matrix had no
  // more columns than it needs.
  bool joins_rows = false;
};

inline bool Fits(const Operands& x, const Nonzero& /*nonzero*/) {
  return x.Count(1, 1) && x.rank() == 2 && x.out[0].dtype == DType::kInt64 &&
         x.out[0].shape[0] == x.in[0].shape.rank && x.out[0].shape[1] >= x.in[0].shape.Count();
}

}  // namespace foothill
