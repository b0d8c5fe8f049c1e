#pragma once

#include "base/dtype.h"
#include "plan/steps/traits.h"

namespace foothill {

// Multiplies matrices: (..., M, K) by (..., K, N) into (..., M, N), all with the same leading axes.
struct Matmul {
  static constexpr Traits kTraits = {.in_place = false};

  DType compute_type = DType::kFloat;  // or DOUBLE, or INT64, which wraps around
};

}  // namespace foothill
