#pragma once

#include "plan/steps/operands.h"

namespace foothill {

// Gives the positions along the first axis that put the input's slices across it in ascending
// lexicographic order. Elements compare as in Sort, in row-major order, and ties keep their order.
struct SortSlices {};

inline bool Fits(const Operands& x, const SortSlices& /*sort*/) {
  return x.Count(1, 1) && !x.in[0].Empty() && x.out[0].shape == Shape::Of({x.in[0].shape[0]});
}

}  // namespace foothill
