#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/tile.h"
#include "plan/steps/grid_sample.h"

namespace foothill::cpu {

// The elements of a plane that some points are sampled from, and their weights. Each table has a
// row for each tap and a column for each point.
struct GridTaps {
  static constexpr int64_t kMostTaps = 16;
  static constexpr int64_t kMostCells = 4096;  // taps times points
  static constexpr int64_t kGap = 16;          // between rows, so that they differ in cache sets
  static constexpr int64_t kTableSize = kMostCells + kMostTaps * kGap;
  static constexpr int kNoAxis = -1;

  // The more points share a visit to a plane, the more of them find its lines in a cache.
  static constexpr int64_t MostPoints(int64_t taps) { return kMostCells / taps; }
  int64_t pitch() const { return MostPoints(taps) + kGap; }  // in elements

  GridSample kind;
  int axes = 2;
  std::array<int64_t, 3> sizes{};  // of the plane, from the last side on
  int64_t taps = 1;                // of a point
  int64_t points = 0;
  // Signed integers of the size of a weight. Outside the plane they have only the sign bit.
  std::byte* offsets = nullptr;
  std::byte* weights = nullptr;
};

// Each channel has a plane, and a row with a value for each point.
struct GridChannels {
  int64_t count = 0;
  Rows planes;
  Rows values;
};

struct GridSampling {
  // Fills the tables. With a `slope_axis`, the weights are derivatives by that coordinate.
  void (*locate)(const GridTaps& taps, const std::array<Rows, 3>& coordinates, int slope_axis);
  // Sets the values to the samples.
  void (*sample)(const GridTaps& taps, const GridChannels& channels);
  // Adds the weighted values to the planes.
  void (*spread)(const GridTaps& taps, const GridChannels& channels);
  // Adds each tap's element times the point's value to `sums`, which is laid out as the tables are.
  void (*correlate)(const GridTaps& taps, const GridChannels& channels, std::byte* sums);
  // Gives each point the weighted total of its `sums`.
  void (*weigh)(const GridTaps& taps, const std::byte* sums, std::byte* totals);
};

struct GridSampleKernels {
  GridSampling floats;
  GridSampling doubles;
};

}  // namespace foothill::cpu
