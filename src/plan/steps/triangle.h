#pragma once

#include <cstdint>

namespace foothill {

// Copies the elements (i, j) of the last two axes for which j - i is at least `diagonal` (upper)
// or at most that (lower), and sets the rest to zero. The diagonal lies in [-rows, columns].
struct Triangle {
  bool upper = false;
  int64_t diagonal = 0;
};

}  // namespace foothill
