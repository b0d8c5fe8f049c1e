#pragma once

#include "plan/steps/traits.h"

namespace foothill {

// Solves a x = b for the inputs a (..., N, N), of which it uses one triangle, and b (..., N, K).
// a and x are both FLOAT or both DOUBLE, and the rows of x are dense.
struct TriangularSolve {
  static constexpr Traits kTraits = {.in_place = false};

  bool upper = false;
  bool unit_diagonal = false;
};

}  // namespace foothill
