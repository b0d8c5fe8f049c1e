#pragma once

#include <cstdint>

#include "base/dtype.h"
#include "cpu/tile.h"
#include "plan/steps/scatter.h"

namespace foothill::cpu {

// The column of a table that each element of a tile goes with.
struct Places {
  // NOLINTNEXTLINE(google-explicit-constructor): one row of places serves a whole tile
  Places(const int64_t* its_data, int64_t its_pitch = 0, int64_t its_shift = 0)
      : data(its_data), pitch(its_pitch), shift(its_shift) {}

  const int64_t* data;
  int64_t pitch;      // from row to row, in places
  int64_t shift;      // bytes by which the table moves on with each column of the tile
  double factor = 1;  // of a Scatter
};

// Moves elements between a tile and a table that has as many rows. Elements that share one in the
// table reach it in row-major order. One whose place is no column of the table is left out, so no
// access strays even if a program that races with the stream changes the indices.
using IndexedKernel = void (*)(const Tile& table, const Places& places, const Tile& tile);

// The values that an index may have.
struct IndexRange {
  int64_t least = 0;  // or -length
  int64_t length = 0;
  bool ignores = false;
  int64_t ignored = 0;
};

// Scatter shares these.
struct GatherKernels {
  IndexedKernel (*gather)(int element_bytes);
  IndexedKernel (*scatter)(ScatterOp op, DType dtype);
  // The position of the first index that is neither in the range nor ignored, or else `count`.
  int64_t (*find_outside)(const int64_t* indices, int64_t count, const IndexRange& range);
  // Adds to each place the distance of its index from the lowest address of an axis with this
  // stride. An index that is ignored or outside makes the place negative for good.
  void (*add_places)(const int64_t* indices, int64_t count, const IndexRange& range, int64_t stride,
                     int64_t* places);
};

}  // namespace foothill::cpu
