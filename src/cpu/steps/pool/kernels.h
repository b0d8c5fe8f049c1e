#pragma once

#include <algorithm>
#include <cstdint>

#include "base/dtype.h"
#include "cpu/tile.h"
#include "plan/steps/pool.h"

namespace foothill::cpu {

// Some rows and columns of the output of one plane.
struct PoolBlock {
  static constexpr int64_t kSlack = 32;

  Rows plane;
  int64_t height = 1;
  int64_t width = 1;
  Rows output;
  int64_t first_row = 0;
  int64_t rows = 1;
  int64_t first_column = 0;
  int64_t columns = 1;
  // A cell for each column that the windows span, and kSlack more. Those of the padding hold 0 for
  // an average and -Inf for a maximum.
  double* line = nullptr;
  const double* shares = nullptr;  // ReciprocalCount for each column

  // These are for a step that gives positions, whose kernel fills both lines itself. A position is
  // an integer of the size of an element.
  Rows positions;
  std::byte* line_positions = nullptr;
  int64_t least_integer = 0;  // of the output's dtype
};

// One side's factor in the reciprocal of the count that the average at `index` is divided by.
inline double ReciprocalCount(const Pool& pool, int side, int64_t index, int64_t size) {
  if (!pool.averages) return 1;
  if (pool.divisor != 0) return side == 0 ? 1 / static_cast<double>(pool.divisor) : 1;
  const Pool::Side& its = pool.sides[side];
  const int64_t margin = pool.counts_padding ? its.padding : 0;
  const int64_t start = index * its.stride - its.padding;
  return 1 /
         static_cast<double>(std::min(start + its.taps, size + margin) - std::max(start, -margin));
}

struct PoolKernels {
  void (*run)(const Pool& pool, DType dtype, const PoolBlock& block);
  void (*locate)(const Pool& pool, DType dtype, const PoolBlock& block);
  // The number of the first position that is below -1 or not below `limit`, or else `count`.
  int64_t (*find_stray)(const int32_t* positions, int64_t count, int32_t limit);
};

}  // namespace foothill::cpu
