#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"
#include "cpu/tile.h"
#include "plan/steps/softmax.h"

namespace foothill::cpu {

// A slice along the axis of a Softmax step is a row of the block or a column of it.
struct SliceKernels {
  static constexpr int64_t kMaxSlices = 2048;
  static constexpr int64_t kSumsBytes = kMaxSlices * 3 * sizeof(double);
  // The most columns that a kernel takes at once.
  static constexpr int64_t kMaxStrip = 32;

  struct Direction {
    // Computes slices that lie wholly in the block. `terms` holds, in the compute type, one row
    // rounded up to kMaxStrip elements, or kMaxStrip columns.
    void (*whole)(const Block& block, std::byte* terms);
    // Longer slices take two passes. The first adds a block to the slices' running sums, and the
    // second writes it once the sums are finished.
    void (*accumulate)(const Block& block, std::byte* sums);
    void (*emit)(const Block& block, const std::byte* sums);
  };
  Direction rows;
  Direction columns;

  void (*clear)(std::byte* sums, int64_t slices);
  void (*merge)(std::byte* sums, const std::byte* more, int64_t slices);
  void (*finish)(std::byte* sums, int64_t slices);
};

struct SoftmaxKernels {
  const SliceKernels& (*find)(Softmax::Form form, DType dtype);
};

}  // namespace foothill::cpu
