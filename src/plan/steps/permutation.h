#pragma once

#include <cstdint>

#include "plan/steps/operands.h"

namespace foothill {

// Fills a dense 1-D INT64 output with 0, 1, 2 and so on, in random order. In turn, each i is
// appended and then swapped with element floor((i + 1) u), where u is element i of a uniform DOUBLE
// fill with this key.
struct Permutation {
  uint64_t seed = 0;
  uint64_t offset = 0;
};

inline bool Fits(const Operands& x, const Permutation& /*kind*/) {
  return x.Count(0, 1) && x.rank() == 1 && x.out[0].dtype == DType::kInt64 &&
         x.out[0].strides == x.out[0].Dense().strides;
}

}  // namespace foothill
