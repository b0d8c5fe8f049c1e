#pragma once

#include <cstddef>
#include <map>
#include <mutex>

#include "cuda/gpu.h"
#include "plan/backend.h"

namespace foothill::cuda {

// Pinned memory for the snapshots of ordinary sources. It is one block for all GPUs, which is taken
// at first use and kept, since pinning is slow and unpinning may wait for the whole GPU.
class SnapshotArena {
 public:
  static constexpr size_t kBytes = size_t{64} << 20;

  // Null if there is no room. `gpu` only lends its context.
  Memory Take(Gpu& gpu, size_t bytes);

 private:
  // Where the first gap of this size begins, at or after `from`, or kBytes. No part spans `from`.
  size_t FindGap(size_t from, size_t bytes) const;

  std::mutex mutex_;
  Memory block_;
  bool was_asked_for_ = false;
  std::map<size_t, size_t> parts_;  // from the offset of each to its end
  size_t next_ = 0;                 // the end of the latest
};

// For a snapshot that the arena has no room for. CUDA does not know this memory.
Status AllocatePageable(size_t bytes, Memory* memory);
bool IsPageable(const Memory& snapshot);

}  // namespace foothill::cuda
