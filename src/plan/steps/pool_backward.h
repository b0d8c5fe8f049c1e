#pragma once

#include <cstdint>

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// The gradient of any pooling of maxima. The inputs are the gradient of its result and the
// positions of the maxima, as INT32 or INT64. The last `axes` axes are a plane, whose fewer than
// 2^31 elements count in row-major order. Each element of the output gets the sum of the gradients
// that name its position. The position -1 names none, and any other outside the plane is a failure.
struct PoolBackward {
  static constexpr Traits kTraits = {.in_place = false};
  // An output with larger planes is dense, and of the compute type.
  static constexpr int64_t kLargestPlane = int64_t{1} << 17;

  int axes = 2;
  DType compute_type = DType::kFloat;  // or DOUBLE
};

inline bool Fits(const Operands& x, const PoolBackward& kind) {
  return x.Count(2, 1) && kind.axes <= x.rank() && x.AgreeBeside(~0U << (x.rank() - kind.axes)) &&
         Operands::IsIndexFor(x.in[1], x.in[0]);
}

}  // namespace foothill
