#pragma once

#include <cstdint>

#include "plan/steps/operands.h"

namespace foothill {

// Sets a dense 1-D INT64 output to the plan's literals, from number `first` on.
struct Literal {
  int64_t first = 0;
};

inline bool Fits(const Operands& x, const Literal& /*literal*/) {
  return x.Count(0, 1) && x.rank() == 1 && x.out[0].dtype == DType::kInt64;
}

}  // namespace foothill
