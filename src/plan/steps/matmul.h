#pragma once

#include "base/dtype.h"
#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// Multiplies matrices: (..., M, K) by (..., K, N) into (..., M, N), all with the same leading axes.
// A third input, if there is one, has the shape of the output and is a further term of each sum.
struct Matmul {
  static constexpr Traits kTraits = {.in_place = false};

  DType compute_type = DType::kFloat;  // or DOUBLE, or INT64, which wraps around
};

inline bool Fits(const Operands& x, const Matmul& /*matmul*/) {
  const bool adds = x.Count(3, 1) && x.in[2].shape == x.out[0].shape;
  if (!(adds || x.Count(2, 1)) || x.rank() < 2 || !x.AgreeBeside(1U << (x.rank() - 1)))
    return false;
  Shape right = x.out[0].shape;
  right.sizes[x.rank() - 2] = x.in[0].shape[x.rank() - 1];
  return x.in[1].shape == right;
}

}  // namespace foothill
