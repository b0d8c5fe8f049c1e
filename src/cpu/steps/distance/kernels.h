#pragma once

#include <cstdint>

#include "base/dtype.h"
#include "cpu/tile.h"

namespace foothill::cpu {

// Some coordinates of the points that a block of distances is between.
struct DistanceBlock {
  // `others` and `totals` have room for a multiple of so many columns, and `totals` for a multiple
  // of so many rows.
  static constexpr int64_t kPadding = 64;

  int64_t rows = 1;
  int64_t columns = 1;
  int64_t depth = 1;
  Rows points;  // a row of coordinates for each row
  Rows others;  // a row for each coordinate
  Rows totals;
  double power = 2;
  bool starts = true;    // the totals hold nothing yet
  bool finishes = true;  // they become distances
};

using DistanceKernel = void (*)(const DistanceBlock& block);

// The same for a gradient, whose totals have a row of coordinates for each row. So has `others` for
// each column, and the padding of both is in coordinates.
struct DistanceGradientBlock : DistanceBlock {
  Rows distances, gradients;
};

using DistanceGradientKernel = void (*)(const DistanceGradientBlock& block);

struct DistanceKernels {
  DistanceKernel (*find)(double power, DType compute_type);
  DistanceGradientKernel (*find_gradient)(double power, DType compute_type);
};

}  // namespace foothill::cpu
