#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "plan/steps/operands.h"

namespace foothill {

// How a Gather or a Scatter pairs each element of a list with an element of a table.
//
// The inputs after the first are the indices, one for each indexed axis of the table, in rising
// order. They have the list's shape, any strides and an integer dtype. The list has the table's
// other axes, in their order, and `count` axes of its own from `first` on. An element's indices and
// its coordinates along the shared axes give its place in the table. Indices that have stride 0
// along a shared axis move whole slices, which is faster.
//
// If an index lies outside its axis, the step writes nothing and the launch fails.
struct Indexing {
  // One axis of the list stands in place of the one indexed axis.
  explicit Indexing(int axis) : Indexing(1U << axis, axis, 1) {}
  Indexing(uint32_t its_axes, int its_first, int its_count)
      : axes(its_axes), first(its_first), count(its_count) {}

  bool IsIndexed(int table_axis) const { return (axes >> table_axis & 1) != 0; }
  bool IsOwn(int list_axis) const { return list_axis >= first && list_axis < first + count; }

  // The axis of the table that goes with a shared axis of the list.
  int TableAxisOf(int list_axis) const {
    uint32_t shared = ~axes;
    for (int i = list_axis < first ? list_axis : list_axis - count; i > 0; --i) {
      shared &= shared - 1;
    }
    return std::countr_zero(shared);
  }

  bool Pairs(const Operands& x, const View& table, const View& list) const {
    const int indices = std::popcount(axes);
    if (indices == 0 || !x.Count(1 + indices, 1) || axes >> table.shape.rank != 0 ||
        first + count > list.shape.rank || list.shape.rank - count != table.shape.rank - indices) {
      return false;
    }
    for (int axis = 0; axis < list.shape.rank; ++axis) {
      if (!IsOwn(axis) && list.shape[axis] != table.shape[TableAxisOf(axis)]) return false;
    }
    for (size_t i = 1; i < x.in.size(); ++i) {
      if (x.in[i].shape != list.shape || !kIntegerTypes.Contains(x.in[i].dtype)) return false;
    }
    return true;
  }

  uint32_t axes;  // a bit for each indexed axis of the table
  int first;
  int count;
  bool wraps = false;  // whether a negative index counts from the end
  // An element with this index, which may lie outside the axis, has no place in the table.
  std::optional<int64_t> ignored;
};

}  // namespace foothill
