#pragma once

#include <cstdint>

#include "cuda/device/check.h"
#include "cuda/device/tensor.h"

// What Gather and Scatter share.
namespace foothill::cuda {

inline void CheckIndexedAxes(const Job& job, const Indexing& indexing, const View& table) {
  for (int axis = 0, input = 1; axis < table.shape.rank; ++axis) {
    if (!indexing.IsIndexed(axis)) continue;
    const int64_t length = table.shape[axis];
    CheckIndices(job, job.step.inputs[input++], indexing.wraps ? -length : 0, length,
                 indexing.ignored);
  }
}

// The table in the shape of the list, where it moves only along the axes that they share.
inline View SharedAxes(const Indexing& indexing, const View& table, const View& list) {
  View shared = table;
  shared.shape = list.shape;
  shared.strides = {};
  for (int axis = 0; axis < list.shape.rank; ++axis) {
    if (!indexing.IsOwn(axis)) shared.strides[axis] = table.strides[indexing.TableAxisOf(axis)];
  }
  return shared;
}

// The indexed axes of a table, of which there are at most kMost.
template <int kMost>
struct IndexedAxes {
  IndexedAxes(const Job& job, const Indexing& indexing, const View& table)
      : ignores(indexing.ignored.has_value()), ignored(indexing.ignored.value_or(0)) {
    for (int axis = 0; axis < table.shape.rank; ++axis) {
      if (!indexing.IsIndexed(axis)) continue;
      axes[count] = {Numbers(job, job.step.inputs[1 + count]), table.shape[axis],
                     table.strides[axis] * SizeOf(table.dtype)};
      ++count;
    }
  }

  int64_t StrideBits() const {
    int64_t bits = 0;
    for (int k = 0; k < count; ++k) bits |= axes[k].stride;
    return bits;
  }

  // Reads one index for each axis, and calls visit(number of the axis, position along it). False if
  // the element has no place in the table, and the positions then mean nothing.
  template <class Visitor>
  FOOTHILL_DEVICE bool Visit(const int64_t* offsets, const Visitor& visit) const {
    bool has_place = true;
    FOOTHILL_UNROLL for (int k = 0; k < kMost; ++k) {
      if (k >= count) break;
      const auto index = axes[k].indices.template Read<int64_t>(offsets[k]);
      has_place = has_place && !(ignores && index == ignored);
      visit(k, !has_place ? 0 : index < 0 ? index + axes[k].length : index);
    }
    return has_place;
  }

  struct {
    Numbers indices;
    int64_t length;
    int64_t stride;  // in bytes
  } axes[kMost] = {};
  int count = 0;
  bool ignores;
  int64_t ignored;
};

}  // namespace foothill::cuda
