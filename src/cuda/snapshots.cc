#include "cuda/snapshots.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "cuda/blocks.h"

namespace foothill::cuda {
namespace {

struct FreePageable {
  void operator()(void* block) const { std::free(block); }
};

}  // namespace

Memory SnapshotArena::Take(Gpu& gpu, size_t bytes) {
  if (bytes > kBytes) return nullptr;
  const size_t size = (std::max<size_t>(bytes, 1) + kMemoryAlignment - 1) & ~(kMemoryAlignment - 1);
  std::unique_lock lock(mutex_);
  if (!std::exchange(was_asked_for_, true)) {
    // Without the block, every snapshot is pageable.
    static_cast<void>(AllocatePinnedBlock(gpu, kBytes + kMemoryAlignment, &block_));
  }
  if (!block_) return nullptr;
  // Snapshots mostly end in the order in which they were taken, so the search starts behind them.
  size_t offset = FindGap(next_, size);
  if (offset == kBytes) offset = FindGap(0, size);
  if (offset == kBytes) return nullptr;
  parts_.emplace(offset, offset + size);
  next_ = offset + size;
  lock.unlock();
  const size_t lead = (0 - reinterpret_cast<uintptr_t>(block_.get())) % kMemoryAlignment;
  return {block_.get() + lead + offset, [this, offset](std::byte* /*part*/) {
            const std::lock_guard held(mutex_);
            parts_.erase(offset);
          }};
}

size_t SnapshotArena::FindGap(size_t from, size_t bytes) const {
  for (auto part = parts_.lower_bound(from); part != parts_.end(); ++part) {
    if (part->first - from >= bytes) return from;
    from = part->second;
  }
  return kBytes - from >= bytes ? from : kBytes;
}

Status AllocatePageable(size_t bytes, Memory* memory) {
  void* address = nullptr;
  if (posix_memalign(&address, kMemoryAlignment, bytes) != 0) {
    return Error(ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory on the host: ", bytes,
                 " bytes are needed for a snapshot of src; expected a smaller copy, or a source "
                 "from aclrtMallocHost");
  }
  memory->reset(static_cast<std::byte*>(address), FreePageable());
  return {};
}

bool IsPageable(const Memory& snapshot) {
  return std::get_deleter<FreePageable>(snapshot) != nullptr;
}

}  // namespace foothill::cuda
