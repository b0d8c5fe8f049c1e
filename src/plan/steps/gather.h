#pragma once

#include "plan/steps/indexing.h"
#include "plan/steps/traits.h"

namespace foothill {

// The first input is the table, and the output is the list. An element that has no place in the
// table becomes 0.
struct Gather {
  static constexpr Traits kTraits = {.in_place = false, .reads_part = true};
  Indexing indexing;
};

inline bool Fits(const Operands& x, const Gather& gather) {
  return !x.in.empty() && !x.out.empty() && gather.indexing.Pairs(x, x.in[0], x.out[0]) &&
         x.OneDType();
}

}  // namespace foothill
