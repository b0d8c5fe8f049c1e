#pragma once

#include "cpu/kernels.h"

namespace foothill::cpu {

// Moves elements between a tile and a table. Column c of the tile goes with column indices[c] of
// the table, which has as many rows. The columns of a row move in rising order.
using IndexedKernel = void (*)(const Tile& table, const int64_t* indices, const Tile& tile);

// The tiles may be the same.
using TriangleKernel = void (*)(const Tile& from, const Tile& to, const Triangle& triangle);

struct MovementKernels {
  IndexedKernel (*gather)(int element_bytes);
  IndexedKernel (*scatter)(int element_bytes);
  TriangleKernel (*triangle)(int element_bytes);
  // Copies with non-temporal stores, which need Kernels::fence.
  void (*stream)(const std::byte* from, std::byte* to, int64_t bytes);
  // The position of the first index outside [0, length), or else `count`.
  int64_t (*find_outside)(const int64_t* indices, int64_t count, int64_t length);
  // values[i] = start + (first + i) step
  void (*iota)(double start, double step, int64_t first, int64_t count, double* values);
};

}  // namespace foothill::cpu
