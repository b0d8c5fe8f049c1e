#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "cuda/gpu.h"
#include "plan/backend.h"

namespace foothill::cuda {

// Room for small records, cut from blocks of CUDA's that are never freed. Giving a slot back calls
// no function of CUDA's, so a stream's callback may do it.
template <class Record>
class SlotPool {
 public:
  using Allocate = Status (*)(Gpu& gpu, size_t bytes, Memory* memory);

  SlotPool(Gpu& gpu, Allocate allocate) : gpu_(gpu), allocate_(allocate) {}

  // The slot holds anything.
  Status Take(std::shared_ptr<Record>* slot) {
    std::unique_lock lock(mutex_);
    if (spare_.empty()) {
      lock.unlock();
      std::list<Memory> block(1);
      FOOTHILL_TRY(allocate_(gpu_, kSlotsPerBlock * sizeof(Record), &block.front()));
      auto* const first = reinterpret_cast<Record*>(block.front().get());
      lock.lock();
      spare_.reserve((blocks_.size() + 1) * kSlotsPerBlock);
      for (size_t i = 0; i < kSlotsPerBlock; ++i) spare_.push_back(first + i);
      blocks_.splice(blocks_.end(), block);
    }
    Record* const taken = spare_.back();
    spare_.pop_back();
    lock.unlock();
    slot->reset(taken, [this](Record* returned) {
      const std::lock_guard held(mutex_);
      spare_.push_back(returned);
    });
    return {};
  }

 private:
  static constexpr size_t kSlotsPerBlock = 1024;

  Gpu& gpu_;
  const Allocate allocate_;
  std::mutex mutex_;
  std::list<Memory> blocks_;
  std::vector<Record*> spare_;  // with room for every slot
};

}  // namespace foothill::cuda
