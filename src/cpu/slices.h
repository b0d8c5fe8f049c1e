#pragma once

#include <array>
#include <cstdint>

#include "base/view.h"
#include "cpu/row_major_buffer.h"

namespace foothill::cpu {

// A slice is the elements along some axes. This orders the axes of a step's operands as (outer,
// along, inner), as a rule following the memory of its input, and cuts the slices into groups of
// neighbours. They are the rows of a patch or, if there are inner axes, its columns.
class Slices {
 public:
  struct Group {
    int64_t first_slice;  // in row-major order over the outer and inner axes
    int64_t slices;
    int64_t first_element;
  };

  // `axes` has a bit for each. A group has at most `most_columns` columns; 1 rules them out. A
  // patch of rows has at most `block` elements.
  Slices(const View& input, uint32_t axes, int64_t most_columns,
         int64_t block = RowMajorBuffer::kBlock);

  // An operand with its axes in this order.
  View Arrange(const View& view) const;

  bool AreColumns() const { return inner_ > 1; }
  int64_t length() const { return length_; }
  // The most elements of each slice in a patch.
  int64_t run() const { return run_; }

  int64_t GroupCount() const { return AreColumns() ? outer_ * per_plane_ : per_plane_; }
  int64_t GroupElements() const { return together_ * length_; }
  Group GroupAt(int64_t number) const;

  // The elements [position, position + count) of a group's slices.
  Patch PatchOf(const Group& group, int64_t position, int64_t count) const {
    const int64_t first = group.first_element + position * inner_;
    return AreColumns() ? Patch{first, count, group.slices, inner_}
                        : Patch{first, group.slices, count, length_};
  }

 private:
  std::array<int, kMaxRank> order_{};
  int64_t outer_ = 1;
  int64_t length_ = 1;
  int64_t inner_ = 1;
  int64_t together_ = 1;   // slices in a group
  int64_t per_plane_ = 1;  // groups of columns side by side, or all groups of rows
  int64_t run_ = 1;
};

}  // namespace foothill::cpu
