#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "cuda/gpu.h"

namespace foothill::cuda {

// The spare CUDA events of one GPU. A stream's wait refers to the record that it found, so an event
// can be recorded again while waits for it are queued.
class EventPool {
 public:
  explicit EventPool(Gpu& gpu);

 private:
  friend class PooledEvent;

  Gpu& gpu_;
  std::mutex mutex_;
  std::array<std::vector<cudaEvent_t>, 2> spare_;  // without timing, and with it
};

// A CUDA event that is recorded once. After a kernel fault it counts as reached.
class PooledEvent {
 public:
  // Timing makes records and waits slower.
  PooledEvent(EventPool& pool, bool timed) : pool_(pool), timed_(timed) {}
  PooledEvent(const PooledEvent&) = delete;
  PooledEvent& operator=(const PooledEvent&) = delete;
  ~PooledEvent();

  Gpu& gpu() const { return pool_.gpu_; }
  cudaEvent_t handle() const { return event_; }

  cudaError_t Record(cudaStream_t stream);
  bool Reached() const;

 private:
  EventPool& pool_;
  const bool timed_;
  cudaEvent_t event_ = nullptr;
};

}  // namespace foothill::cuda
