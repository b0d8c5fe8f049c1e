#pragma once

#include <array>
#include <cstdint>

#include "plan/step.h"

namespace foothill::cpu {

// Cuts the list of a Gather or a Scatter into tiles, and groups the tiles into tasks. No two tasks
// write the same element. Within a task, the tiles follow the order that a Scatter promises.
//
// If the indices are constant along some axis, the finest such axis gives a tile's rows, so that a
// column is part of a whole slice. Otherwise the tile follows the list's order in memory.
class ListTiling {
 public:
  static constexpr int64_t kMostPlaces = 1024;  // that one tile needs

  // What an axis steps through: the number of a tile's first row and column, and bytes of operands.
  enum Part : uint8_t { kRow, kColumn, kTable, kList, kFirstIndex };
  using Position = std::array<int64_t, kFirstIndex + kMaxRank>;

  struct Loop {
    int64_t size = 1;
    bool ordered = false;  // whether elements along it may be written to one place
    Position strides{};
  };

  ListTiling(const Step& step, const Indexing& indexing, bool scatters, int threads);

  const Loop& rows() const { return rows_; }
  const Loop& columns() const { return columns_; }
  // Of a tile that is not at the end of an axis. It has at most kGrain elements.
  int64_t height() const { return height_; }
  int64_t width() const { return width_; }
  bool RowsShareIndices() const { return HasConstantIndices(rows_); }

  int64_t tasks() const { return tasks_; }
  int64_t tiles_per_task() const { return tiles_per_task_; }
  Position Locate(int64_t tile) const;

 private:
  bool HasConstantIndices(const Loop& loop) const;
  // Fills loops_ with the list's axes, the finest first.
  void ListAxes(const Step& step, const Indexing& indexing, bool scatters);
  void MergeAxes();
  void TakeTileAxes();
  void SizeTile(bool scatters, int threads);
  // Replaces the axes in loops_ with the loops over tiles, the ordered ones innermost.
  void NestLoops();
  Loop Take(int number);

  int parts_;
  int loop_count_ = 0;
  std::array<Loop, kMaxRank> loops_;
  Loop rows_;
  Loop columns_;
  int64_t height_ = 1;
  int64_t width_ = 1;
  int64_t tasks_ = 1;
  int64_t tiles_per_task_ = 1;
};

}  // namespace foothill::cpu
