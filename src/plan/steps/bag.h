#pragma once

#include <cstdint>

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// Combines bags of rows of a floating-point matrix, in order and without storing the rows.
//
// The inputs are the matrix, the indices of its rows, the bounds of the bags among those indices,
// and an optional DOUBLE factor for each index of a sum. The outputs are a row for each bag, the
// number of rows that went into it, and for kMax the index that gave each element. Indices, bounds
// and numbers are INT64, and are dense like the factors. An empty bag gives zeros.
//
// If an index names no row, or the bounds do not rise from 0 to at most the number of indices, the
// step writes nothing and the launch fails.
struct Bag {
  static constexpr Traits kTraits = {.in_place = false, .reads_part = true};
  enum class Mode { kSum, kMean, kMax };

  Mode mode = Mode::kSum;
  int64_t padding = -1;  // an index that is left out
};

inline bool Fits(const Operands& x, const Bag& bag) {
  if (!x.Count(4, 3) || !x.OneDType() || x.rank() != 2 || !x.AgreeBeside(1)) return false;
  const int64_t bags = x.out[0].shape[0];
  return kRealTypes.Contains(x.in[0].dtype) && x.in[1].shape.rank == 1 &&
         x.in[2].shape == Shape::Of({bags + 1}) && x.out[1].shape == Shape::Of({bags}) &&
         (x.in[3].Empty() || x.in[3].shape == x.in[1].shape) &&
         (bag.mode != Bag::Mode::kMax || x.out[2].shape == x.out[0].shape);
}

}  // namespace foothill
