#pragma once

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// The norms of the differences between each row of one matrix and each row of another. The inputs
// have shapes (..., n, d) and (..., m, d) and are not empty, and the output has (..., n, m).
struct Distance {
  static constexpr Traits kTraits = {.in_place = false};

  double power = 2;  // 0 or more, and perhaps infinite
  // The inputs have one shape of rank 2, and the output is a row of the pairs above the diagonal.
  bool condensed = false;
};

// The gradient of such distances for the first matrix, whose shape the output has. The inputs are
// the two matrices, the distances and their gradient.
struct DistanceBackward {
  static constexpr Traits kTraits = {.in_place = false};

  double power = 2;  // positive, and perhaps infinite
};

inline bool Fits(const Operands& x, const Distance& kind) {
  if (!x.Count(2, 1) || x.in[0].Empty() || x.in[1].Empty()) return false;
  const Shape& shape = x.in[0].shape;
  const int rows = shape.rank - 2;
  if (kind.condensed) {
    return rows == 0 && x.in[1].shape == shape &&
           x.out[0].shape == Shape::Of({shape[0] * (shape[0] - 1) / 2});
  }
  return rows >= 0 && x.in[1].shape.Without(rows) == shape.Without(rows) &&
         x.AgreeBeside(2U << rows) && x.out[0].shape[rows + 1] == x.in[1].shape[rows];
}

inline bool Fits(const Operands& x, const DistanceBackward& /*kind*/) {
  return x.Count(4, 1) && x.AgreeBeside(0) && x.in[2].shape == x.in[3].shape &&
         Fits({{x.in[0], x.in[1]}, {x.in[2]}}, Distance());
}

}  // namespace foothill
