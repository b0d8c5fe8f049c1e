#pragma once

#include "plan/promotion.h"
#include "plan/steps/operands.h"

namespace foothill {

// Moves the input to the output, which has its shape. Within one dtype the bits stay as they are.
// Between any two of the float, integer and BOOL types, numbers round once to nearest even,
// integers wrap, and all but zero is true. A float becomes an integer by truncation: NaN gives 0,
// and a value beyond INT32 (for INT64, beyond that) saturates.
struct Copy {};

inline bool Fits(const Operands& x, const Copy& /*copy*/) {
  return x.Count(1, 1) && x.OneShape() &&
         (x.OneDType() ||
          (kNumberTypes.Contains(x.in[0].dtype) && kNumberTypes.Contains(x.out[0].dtype)));
}

}  // namespace foothill
