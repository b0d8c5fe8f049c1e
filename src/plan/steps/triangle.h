#pragma once

#include <cstdint>

#include "plan/steps/operands.h"

namespace foothill {

// Copies the elements (i, j) of the last two axes for which j - i is at least `diagonal` (upper)
// or at most that (lower), and sets the rest to zero. The diagonal lies in [-rows, columns].
struct Triangle {
  bool upper = false;
  int64_t diagonal = 0;
};

inline bool Fits(const Operands& x, const Triangle& /*triangle*/) {
  return x.Count(1, 1) && x.OneShape() && x.OneDType() && x.rank() >= 2;
}

}  // namespace foothill
