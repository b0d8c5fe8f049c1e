#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/dtype.h"
#include "cpu/tile.h"
#include "plan/steps/pool.h"

namespace foothill::cpu {

// Some rows and columns of one layer of the output. A plane of two axes has only one layer.
struct PoolBlock {
  static constexpr int64_t kSlack = 32;

  Rows layer;  // the first of the input's that lie under the windows
  int64_t layers = 1;
  int64_t layer_pitch = 0;
  int64_t height = 1;
  int64_t width = 1;
  Rows output;
  int64_t first_row = 0;
  int64_t rows = 1;
  int64_t columns = 1;
  // The line has a cell for each of the `span` columns under the windows, from `left` on, and
  // kSlack more. Those of the padding and the slack hold 0 for an average and -Inf for a maximum.
  int64_t left = 0;
  int64_t span = 1;
  double* line = nullptr;
  double layer_share = 1;          // a ReciprocalCount
  const double* shares = nullptr;  // the same for each column
  // Unless the windows are even, the cells at which each begins and ends. kSlack empty ones follow.
  const int32_t* begins = nullptr;
  const int32_t* ends = nullptr;

  // These are for a step that gives positions, whose kernel fills both lines itself. A position is
  // an integer of the size of an element.
  Rows positions;
  std::byte* line_positions = nullptr;
  int64_t first_position = 0;  // of `layer`
  int64_t least_integer = 0;   // of the output's dtype
};

// The taps of one window along one side that are not padding. There are none unless first < end.
struct InnerTaps {
  InnerTaps(const Pool::Side& side, int64_t index, int64_t size)
      : first(side.Begin(index)), end(std::min(side.End(index), size)) {
    if (first < 0) first += (side.dilation - 1 - first) / side.dilation * side.dilation;
  }
  bool operator==(const InnerTaps&) const = default;

  int64_t first;
  int64_t end;
};

// One side's factor in the reciprocal of the count that the average at `index` is divided by.
inline double ReciprocalCount(const Pool& pool, Pool::Direction side, int64_t index, int64_t size) {
  if (!pool.averages) return 1;
  if (pool.divisor != 0) return side == Pool::kDeep ? 1 / static_cast<double>(pool.divisor) : 1;
  return 1 / static_cast<double>(pool.Count(pool.sides[side], index, size));
}

// One window in kLanes small FLOAT planes. Each element has a lane for each plane.
struct LaneWindow {
  static constexpr int64_t kLanes = 64;

  const float* planes = nullptr;
  std::span<const int32_t> taps;  // the positions under it that are no padding, in rising order
  double share = 1;               // for an average
  float* output = nullptr;
  int32_t* positions = nullptr;  // for a maximum
};

struct PoolKernels {
  void (*average_lanes)(const LaneWindow& window);
  void (*locate_lanes)(const LaneWindow& window);
  void (*run)(const Pool& pool, DType dtype, const PoolBlock& block);
  void (*locate)(const Pool& pool, DType dtype, const PoolBlock& block);
  // The number of the first position that is below -1 or not below `limit`, or else `count`. They
  // are INT32 or INT64.
  int64_t (*find_stray)(const std::byte* positions, DType dtype, int64_t count, int64_t limit);
};

}  // namespace foothill::cpu
