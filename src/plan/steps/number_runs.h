#pragma once

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// The input holds the lengths of runs that follow each other in the output, and each element of the
// output becomes the number of its run. Both are 1-D, and INT32 or INT64. If a length is negative,
// or the runs do not fill the output exactly, the launch fails.
struct NumberRuns {
  static constexpr Traits kTraits = {.in_place = false};
};

inline bool Fits(const Operands& x, const NumberRuns& /*runs*/) {
  return x.Count(1, 1) && x.rank() == 1 && x.in[0].shape.rank == 1;
}

}  // namespace foothill
