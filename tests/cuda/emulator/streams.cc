// Streams and events. Work runs as late as CUDA allows: when a caller waits for that very work, or
// else on a background thread once it has been queued for some milliseconds. So whatever relies on
// an order that it has not asked for reads stale data.

#include <chrono>
#include <cstring>
#include <deque>
#include <list>
#include <memory>
#include <set>
#include <thread>
#include <utility>

#include "counts.h"
#include "kernel_log.h"
#include "launcher.h"
#include "machine.h"

namespace foothill::emulator {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kDelay{5};

struct Work {
  std::function<void()> run;
  Clock::time_point queued;
};

struct Lane {
  std::deque<Work> pending;
  uint64_t finished = 0;

  uint64_t Added() const { return finished + pending.size(); }

  void RunUntil(uint64_t count) {
    for (; finished < count; ++finished) {
      ExposeDeviceMemory(true);
      pending.front().run();
      pending.pop_front();
      if (finished + 1 == count) ExposeDeviceMemory(false);
    }
  }
};

struct Record {
  std::shared_ptr<Lane> lane;
  uint64_t count = 0;
  std::shared_ptr<Clock::time_point> time;

  bool Reached() const { return !lane || lane->finished >= count; }
  void Reach() const {
    if (lane) lane->RunUntil(count);
  }
};

namespace {

struct State {
  std::mutex mutex;
  std::list<std::shared_ptr<Lane>> lanes;  // newest first
  std::set<cudaStream_t> streams;          // CUDA ends those that outlive it, so they are no leaks
  cudaError_t fault = cudaSuccess;         // as in CUDA, it lasts as long as the process
};

thread_local bool in_callback = false;

State& Shared() {
  static auto& state = *new State;
  return state;
}

void RunOldWork() {
  while (true) {
    std::this_thread::sleep_for(kDelay);
    const auto lock = Lock();
    if (IsBusy()) continue;
    const Clock::time_point due = Clock::now() - kDelay;
    for (const auto& lane : Shared().lanes) {
      while (!lane->pending.empty() && lane->pending.front().queued < due) {
        lane->RunUntil(lane->finished + 1);
      }
    }
    Shared().lanes.remove_if(
        [](const auto& lane) { return lane.use_count() == 1 && lane->pending.empty(); });
  }
}

}  // namespace

uint64_t GlobalTimer() { return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count(); }

std::unique_lock<std::mutex> Lock() {
  if (in_callback) Abort("a stream's callback calls CUDA");
  return std::unique_lock(Shared().mutex);
}

}  // namespace foothill::emulator

using namespace foothill::emulator;

// NOLINTBEGIN(readability-identifier-naming): CUDA's spelling
struct CUstream_st {
  int device;
  std::shared_ptr<Lane> lane;
};

struct CUevent_st {
  int device;
  bool timed;
  Record record;
};
// NOLINTEND(readability-identifier-naming)

namespace {

cudaError_t Add(cudaStream_t stream, std::function<void()> run) {
  if (stream->device != CurrentDevice()) return cudaErrorInvalidResourceHandle;
  const cudaError_t fault = Shared().fault;
  if (fault == cudaSuccess) stream->lane->pending.push_back({std::move(run), Clock::now()});
  return fault;
}

cudaError_t Progress(bool done) {
  const cudaError_t fault = Shared().fault;
  return fault != cudaSuccess || done ? fault : cudaErrorNotReady;
}

}  // namespace

cudaError_t foothill::emulator::QueueKernel(const cudaLaunchConfig_t& config, const void* kernel,
                                            std::function<void()> thread) {
  const auto lock = Lock();
  const unsigned blocks = config.gridDim.x;
  const unsigned threads = config.blockDim.x;
  const size_t shared_bytes = config.dynamicSmemBytes;
  if (blocks == 0 || std::cmp_greater(blocks, MostBlocks()) || threads == 0 ||
      threads > kMostThreads || shared_bytes > kMostSharedBytes) {
    return cudaErrorInvalidConfiguration;
  }
  LogKernel(kernel);
  cudaError_t* fault = Emulates("kernel-fault") ? &Shared().fault : nullptr;
  return Add(config.stream, [blocks, threads, shared_bytes, fault, thread = std::move(thread)] {
    if (fault == nullptr) return RunGrid(blocks, threads, shared_bytes, thread);
    *fault = cudaErrorIllegalAddress;
  });
}

cudaError_t foothill::emulator::QueueWork(cudaStream_t stream, std::function<void()> work) {
  const auto lock = Lock();
  return Add(stream, std::move(work));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  static std::once_flag started;
  std::call_once(started, [] { std::thread(RunOldWork).detach(); });
  const auto lock = Lock();
  *stream =
      new CUstream_st{CurrentDevice(), Shared().lanes.emplace_front(std::make_shared<Lane>())};
  Shared().streams.insert(*stream);
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const auto lock = Lock();
  if (Shared().streams.erase(stream) == 0) Abort("a stream is destroyed twice");
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  const auto lock = Lock();
  return Progress(stream->lane->pending.empty());
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const auto lock = Lock();
  ++Count("waits");
  stream->lane->RunUntil(stream->lane->Added());
  ShrinkPools();
  return Progress(true);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const auto lock = Lock();
  return Add(stream, [record = event->record] { record.Reach(); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
  const auto lock = Lock();
  const std::chrono::milliseconds latency(Emulates("slow-callbacks") ? 500 : 0);
  return Add(stream, [=] {
    std::this_thread::sleep_for(latency);
    in_callback = true;
    callback(stream, Shared().fault, data);
    in_callback = false;
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind /*kind*/,
                              cudaStream_t stream) {
  const auto lock = Lock();
  if (width > to_pitch || width > from_pitch) return cudaErrorInvalidValue;
  const auto target = reinterpret_cast<uintptr_t>(to);
  const auto source = reinterpret_cast<uintptr_t>(from);
  const size_t to_span = (height - 1) * to_pitch + width;
  const size_t from_span = (height - 1) * from_pitch + width;
  if (target < source + from_span && source < target + to_span) {
    Abort("the areas of a copy overlap");
  }
  if (StraddlesRegistration(to, to_span) || StraddlesRegistration(from, from_span)) {
    return cudaErrorInvalidValue;
  }
  // A copy of pageable memory may wait for its stream.
  if (!IsDeviceAccessible(to, to_span) || !IsDeviceAccessible(from, from_span)) ++Count("waits");
  return Add(stream, [=] {
    for (size_t row = 0; row < height; ++row) {
      std::memcpy(static_cast<char*>(to) + row * to_pitch,
                  static_cast<const char*>(from) + row * from_pitch, width);
    }
  });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  const auto lock = Lock();
  return Add(stream, [=] { std::memset(to, value, bytes); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  FOOTHILL_EMULATED_CALL();
  *event = new CUevent_st{CurrentDevice(), (flags & cudaEventDisableTiming) == 0, {}};
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const auto lock = Lock();
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  FOOTHILL_EMULATED_CALL();
  if (event->device != stream->device) return cudaErrorInvalidResourceHandle;
  if (event->timed) ++Count("timed records");
  const auto time = std::make_shared<Clock::time_point>();
  const cudaError_t result = Add(stream, [time] { *time = Clock::now(); });
  if (result == cudaSuccess) event->record = {stream->lane, stream->lane->Added(), time};
  return result;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  const auto lock = Lock();
  return Progress(event->record.Reached());
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const auto lock = Lock();
  ++Count("waits");
  event->record.Reach();
  ShrinkPools();
  return Progress(true);
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const auto lock = Lock();
  const Record& from = start->record;
  const Record& to = end->record;
  if (!from.lane || !to.lane || start->device != end->device) return cudaErrorInvalidResourceHandle;
  if (!start->timed || !end->timed) return cudaErrorInvalidResourceHandle;
  if (!from.Reached() || !to.Reached()) return cudaErrorNotReady;
  *milliseconds = std::chrono::duration<float, std::milli>(*to.time - *from.time).count();
  return cudaSuccess;
}
