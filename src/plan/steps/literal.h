#pragma once

#include <cstdint>

namespace foothill {

// Sets a dense 1-D INT64 output to the plan's literals, from number `first` on.
struct Literal {
  int64_t first = 0;
};

}  // namespace foothill
