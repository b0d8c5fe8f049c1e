#pragma once

#include "plan/steps/operands.h"

namespace foothill {

// Bisects the rows of the first input, which is dense, not empty and FLOAT, DOUBLE, INT32 or INT64.
// The elements of the second are converted to that dtype, and shared evenly among the rows in
// row-major order. For each, the output gets the position of the first element of its row that is
// greater or, unless `right`, equal. If there is none, it gets the length of the row.
struct Search {
  bool right = false;
};

inline bool Fits(const Operands& x, const Search& /*search*/) {
  if (!x.Count(2, 1) || x.in[1].shape != x.out[0].shape) return false;
  constexpr DTypeSet kCompared = {DType::kFloat, DType::kDouble, DType::kInt32, DType::kInt64};
  const View& rows = x.in[0];
  return rows.shape.rank == 2 && !rows.Empty() && rows.strides == rows.Dense().strides &&
         kCompared.Contains(rows.dtype) && x.in[1].shape.Count() % rows.shape[0] == 0;
}

}  // namespace foothill
