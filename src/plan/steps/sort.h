#pragma once

namespace foothill {

// Gives the positions that sort each slice along an axis. NaN is greatest, -0 equals +0, and ties
// keep their order.
struct Sort {
  int axis = 0;
  bool descending = false;
};

}  // namespace foothill
