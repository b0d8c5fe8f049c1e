#pragma once

#include <cstdint>

namespace foothill {

// Gives the positions that sort each slice along an axis. NaN is greatest, -0 equals +0, and ties
// keep their order. A second output, of working space, is needed for more than kShort elements
// along the axis: dense INT64 rows of kWords for each, and a row for each slice sorted at once.
struct Sort {
  static constexpr int64_t kShort = int64_t{1} << 16;
  static constexpr int64_t kWords = 4;

  int axis = 0;
  bool descending = false;
};

}  // namespace foothill
