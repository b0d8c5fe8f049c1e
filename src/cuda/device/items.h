#pragma once

#include <cstdint>

#include "cuda/device/locator.h"
#include "cuda/device/operands.h"

// The walk of the kernels that treat each element alike. A thread loads several items before it
// stores one, to have enough loads in flight.
namespace foothill::cuda {

inline constexpr int kElementsPerThread = 4;

// The elements numbered [begin, end) of a step with one output.
struct Items {
  Items(const Job& job, const IterationSpace& space) : locate(space), end(space.Count()) {
    for (int k = 0; k < job.OperandCount(); ++k) operands[k] = OperandAt(job, k);
  }

  // How many blocks take them all at once, if a thread takes so many.
  int64_t Blocks(int64_t each = kElementsPerThread) const {
    return DivideUp(end - begin, kBlockThreads * each);
  }

  Operand operands[kMaxOperands];
  Locator locate;
  int64_t begin = 0;
  int64_t end;
};

// Calls load(item, offsets) for a few of this thread's items, then store(item, output's offset) for
// each, and so on. An item is kWidth elements.
template <int kItems, int kWidth, class LoadItem, class StoreItem>
FOOTHILL_DEVICE void ForEachItem(const Items& a, const LoadItem& load, const StoreItem& store) {
  const int64_t pitch = int64_t{blockDim.x} * kWidth;
  for (int64_t first = a.begin + pitch * kItems * blockIdx.x + threadIdx.x * kWidth; first < a.end;
       first += pitch * kItems * gridDim.x) {
    int64_t targets[kItems] = {};
    FOOTHILL_UNROLL for (int i = 0; i < kItems; ++i) {
      if (first + i * pitch >= a.end) break;
      const Offsets offsets = a.locate(first + i * pitch);
      targets[i] = offsets[0];
      load(i, offsets);
    }
    FOOTHILL_UNROLL for (int i = 0; i < kItems; ++i) {
      if (first + i * pitch < a.end) store(i, targets[i]);
    }
  }
}

}  // namespace foothill::cuda
