#include "cuda/event.h"

namespace foothill::cuda {
namespace {

constexpr size_t kMostSpareEvents = 1024;

}  // namespace

EventPool::EventPool(Gpu& gpu) : gpu_(gpu) {
  for (std::vector<cudaEvent_t>& spare : spare_) spare.reserve(kMostSpareEvents);
}

PooledEvent::~PooledEvent() {
  if (event_ == nullptr) return;
  std::unique_lock lock(pool_.mutex_);
  std::vector<cudaEvent_t>& spare = pool_.spare_[timed_];
  if (spare.size() < kMostSpareEvents) {
    spare.push_back(event_);
    return;
  }
  lock.unlock();
  if (gpu().Defer(gpu().Enter())) gpu().Defer(cudaEventDestroy(event_));
}

cudaError_t PooledEvent::Record(cudaStream_t stream) {
  std::unique_lock lock(pool_.mutex_);
  if (std::vector<cudaEvent_t>& spare = pool_.spare_[timed_]; !spare.empty()) {
    event_ = spare.back();
    spare.pop_back();
  }
  lock.unlock();
  cudaError_t result = gpu().Enter();
  if (result == cudaSuccess && event_ == nullptr) {
    result = cudaEventCreateWithFlags(&event_, timed_ ? cudaEventDefault : cudaEventDisableTiming);
  }
  return result == cudaSuccess ? cudaEventRecord(event_, stream) : result;
}

bool PooledEvent::Reached() const {
  return !gpu().Defer(gpu().Enter()) || gpu().HasEnded(cudaEventQuery(event_));
}

}  // namespace foothill::cuda
