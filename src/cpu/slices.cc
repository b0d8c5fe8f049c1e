#include "cpu/slices.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "cpu/accumulators.h"

namespace foothill::cpu {

Slices::Slices(const View& input, uint32_t axes, int64_t most_columns, int64_t block) {
  constexpr int64_t kFewestColumns = 4;
  constexpr int64_t kFewColumns = 16;
  constexpr int64_t kShortRow = 6;
  constexpr int64_t kSmallPlane = 128;
  constexpr int64_t kFewestRows = RowMajorBuffer::kCapacity / Accumulators::kMaxSlices;
  const int rank = input.shape.rank;
  const auto is_along = [&](int axis) { return (axes >> axis & 1) != 0; };
  const auto step = [&](int axis) {
    return static_cast<uint64_t>(std::abs(input.strides[axis])) - 1;  // 0 wraps to the end
  };
  uint64_t finest = UINT64_MAX;
  for (int axis = 0; axis < rank; ++axis) {
    if (!is_along(axis)) continue;
    length_ *= input.shape[axis];
    finest = std::min(finest, step(axis));
  }
  for (int axis = 0; axis < rank; ++axis) {
    if (!is_along(axis)) (step(axis) < finest ? inner_ : outer_) *= input.shape[axis];
  }
  // Short slices with few neighbours would each cost more than their elements. The coarser axes
  // then give columns too.
  const bool is_cramped =
      inner_ == 1 ? length_ <= kShortRow : inner_ < kFewColumns && length_ < kSmallPlane / inner_;
  const bool turns = is_cramped && std::min(outer_, most_columns) >= kFewColumns;
  if (turns) inner_ *= std::exchange(outer_, 1);
  if (std::min(inner_, most_columns) < kFewestColumns) outer_ *= std::exchange(inner_, 1);

  const auto place = [&](int axis) {
    const int part = is_along(axis) ? 1 : AreColumns() && (turns || step(axis) < finest) ? 2 : 0;
    return std::tuple(part, ~step(axis), axis);
  };
  for (int axis = 0; axis < rank; ++axis) {
    int before = 0;
    for (int other = 0; other < rank; ++other) before += place(other) < place(axis) ? 1 : 0;
    order_[before] = axis;
  }

  if (AreColumns()) {
    together_ = std::min(inner_, most_columns);
    run_ = std::max(RowMajorBuffer::kBlock / together_, kFewestRows);
  } else {
    together_ = std::clamp(block / length_, int64_t{1}, Accumulators::kMaxSlices);
    run_ = block;
  }
  per_plane_ = DivideUp(AreColumns() ? inner_ : outer_, together_);
}

View Slices::Arrange(const View& view) const {
  View arranged = view;
  for (int i = 0; i < view.shape.rank; ++i) {
    arranged.shape.sizes[i] = view.shape[order_[i]];
    arranged.strides[i] = view.strides[order_[i]];
  }
  return arranged;
}

Slices::Group Slices::GroupAt(int64_t number) const {
  if (!AreColumns()) {
    const int64_t first = number * together_;
    return {first, std::min(together_, outer_ - first), first * length_};
  }
  const int64_t plane = number / per_plane_;
  const int64_t column = number % per_plane_ * together_;
  return {plane * inner_ + column, std::min(together_, inner_ - column),
          plane * length_ * inner_ + column};
}

}  // namespace foothill::cpu
