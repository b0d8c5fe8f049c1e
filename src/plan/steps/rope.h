#pragma once

#include <array>

#include "plan/steps/operands.h"

namespace foothill {

// out = x cos + r sin, from the inputs x, cos and sin. Each element has a partner along the last
// axis, whose length is even; r is the partner's x, negated if the partner comes later. All
// operands have the output's shape and a floating-point dtype.
struct Rope {
  // The earlier and the later partners in an operand.
  std::array<View, 2> Partners(const View& view) const {
    const int axis = view.shape.rank - 1;
    const int64_t half = view.shape[axis] / 2;
    if (pairs) return {view.Slice(axis, 0, half, 2), view.Slice(axis, 1, half, 2)};
    return {view.Narrow(axis, 0, half), view.Narrow(axis, half, half)};
  }

  bool pairs = false;  // partners are neighbours, or else half the axis apart
  // For the gradient: each element takes its partner's sin, with the other sign.
  bool transposed = false;
};

inline bool Fits(const Operands& x, const Rope& /*rope*/) {
  return x.Count(3, 1) && x.OneShape() && x.rank() >= 1 && x.out[0].shape[x.rank() - 1] % 2 == 0;
}

}  // namespace foothill
