#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <optional>

#include "cuda/event.h"
#include "plan/backend.h"

namespace foothill::cuda {

// Owns what the queued work of one stream uses. Destroying that may free memory, which CUDA forbids
// in a callback, so it is left to the threads that submit and wait.
class Keeper {
  struct Item {
    uint64_t serial = 0;
    Memory memory;
    size_t weight = 0;
    std::optional<PooledEvent> event;  // after the work, unless CUDA has refused it
    std::function<void()> function;
    std::atomic<bool> call_pending{false};
  };

 public:
  // What finished work has left. Destroying it may destroy a queue, so no lock may be held then.
  using Remains = std::list<Item>;

  // Room for one block. It is made before the work is queued, so that keeping cannot fail.
  class Slot {
   public:
    // `weight` counts towards that of the keeper.
    explicit Slot(Memory memory, size_t weight = 0);

   private:
    friend class Keeper;

    std::list<Item> item_;
  };

  explicit Keeper(EventPool& events) : events_(events) {}

  // Keeps the block until the work that the stream has now is finished.
  void Keep(Slot& slot, cudaStream_t stream) noexcept;
  // Queues a call that may not use CUDA.
  Status AddCall(std::function<void()> function, cudaStream_t stream);

  size_t weight() const { return weight_; }
  uint64_t added() const { return added_; }

  // Waits for nothing.
  void Reap(Remains& remains) { ReapFinished(0, remains); }
  // For a caller who has waited for the stream since `added()` gave this count.
  void ReapAll(uint64_t count, Gpu& gpu, Remains& remains);

 private:
  void Append(std::list<Item>& item);
  // Whether the first `count` items, whose work is known to have ended, are all gone.
  bool ReapFinished(uint64_t count, Remains& remains);

  EventPool& events_;
  std::atomic<uint64_t> added_{0};
  std::atomic<uint64_t> reaped_{0};
  std::atomic<size_t> weight_{0};
  std::mutex mutex_;  // guards the items
  std::list<Item> items_;
};

}  // namespace foothill::cuda
