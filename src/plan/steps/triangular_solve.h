#pragma once

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// Solves a x = b for the inputs a (..., N, N), of which it uses one triangle, and b (..., N, K).
// a and x are both FLOAT or both DOUBLE, or else all three are COMPLEX128. The rows of x are dense.
struct TriangularSolve {
  static constexpr Traits kTraits = {.in_place = false};

  bool upper = false;
  bool unit_diagonal = false;
};

inline bool Fits(const Operands& x, const TriangularSolve& /*solve*/) {
  return x.Count(2, 1) && x.OneDType() && x.rank() >= 2 && x.in[1].shape == x.out[0].shape;
}

}  // namespace foothill
