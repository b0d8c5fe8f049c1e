#pragma once

#include <cstdint>

#include "cpu/tile.h"

namespace foothill::cpu {

// Moves elements between a tile and a table. Column c of the tile goes with column indices[c] of
// the table, which has as many rows. The columns of a row move in rising order.
using IndexedKernel = void (*)(const Tile& table, const int64_t* indices, const Tile& tile);

// Scatter shares these.
struct GatherKernels {
  IndexedKernel (*gather)(int element_bytes);
  IndexedKernel (*scatter)(int element_bytes);
  // The position of the first index outside [0, length), or else `count`.
  int64_t (*find_outside)(const int64_t* indices, int64_t count, int64_t length);
};

}  // namespace foothill::cpu
