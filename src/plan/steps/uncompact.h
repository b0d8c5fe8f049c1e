#pragma once

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// The reverse of Compact: moves the first elements of the first input, which has any shape, to the
// places of the output where the second input, a BOOL mask of the output's shape, is true. If there
// are too few elements, the step writes nothing and the launch fails.
struct Uncompact {
  static constexpr Traits kTraits = {.in_place = false, .reads_part = true, .writes_part = true};
};

inline bool Fits(const Operands& x, const Uncompact& /*uncompact*/) {
  return x.Count(2, 1) && x.OneDType() && x.in[1].dtype == DType::kBool &&
         x.in[1].shape == x.out[0].shape;
}

}  // namespace foothill
