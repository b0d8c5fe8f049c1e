#pragma once

#include "plan/steps/operands.h"

namespace foothill {

// out = x cos + r sin, from the inputs x, cos and sin. Each element has a partner along the last
// axis, whose length is even; r is the partner's x, negated if the partner comes later. All
// operands have the output's shape and a floating-point dtype.
struct Rope {
  bool pairs = false;  // partners are neighbours, or else half the axis apart
};

inline bool Fits(const Operands& x, const Rope& /*rope*/) {
  return x.Count(3, 1) && x.OneShape() && x.rank() >= 1 && x.out[0].shape[x.rank() - 1] % 2 == 0;
}

}  // namespace foothill
