#include "cuda/queue.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <utility>
#include <variant>

#include "cuda/dispatch.h"

namespace foothill::cuda {
namespace {

// A submitter waits for its stream once this much has been kept for it.
constexpr size_t kMostKeptCommands = 1024;
constexpr size_t kMostKeptBytes = size_t{256} << 20;

constexpr std::chrono::microseconds kPollInterval{50};

// CUDA does not say which work a fault belongs to. A kernel fault ends all work on the GPU anyway.
void CollectFault(Gpu& gpu, FailureLog& log) {
  const Status fault = gpu.TakeFailure();
  if (!fault.ok()) log.Add(0, "work", fault.code(), fault.message());
}

// A CUDA event that is recorded once. After a kernel fault it counts as reached.
class EventMarker final : public Marker {
 public:
  explicit EventMarker(Gpu& gpu) : gpu_(gpu) {}
  EventMarker(const EventMarker&) = delete;
  EventMarker& operator=(const EventMarker&) = delete;
  ~EventMarker() override {
    if (event_ != nullptr && gpu_.Defer(gpu_.Enter())) gpu_.Defer(cudaEventDestroy(event_));
  }

  cudaEvent_t event() const { return event_; }

  cudaError_t Record(cudaStream_t stream) {
    cudaError_t result = gpu_.Enter();
    if (result == cudaSuccess) result = cudaEventCreate(&event_);
    return result == cudaSuccess ? cudaEventRecord(event_, stream) : result;
  }

  bool Reached() const override {
    if (!gpu_.Defer(gpu_.Enter())) return true;
    const cudaError_t result = cudaEventQuery(event_);
    if (result == cudaErrorNotReady) return false;
    gpu_.Defer(result);
    return true;
  }

  void Wait() const override {
    if (gpu_.Defer(gpu_.Enter())) gpu_.Defer(cudaEventSynchronize(event_));
  }

  void CollectFailures(FailureLog& failures) const override { CollectFault(gpu_, failures); }

  Status MillisecondsSince(const Marker& start, float* milliseconds) const override {
    const auto& other = static_cast<const EventMarker&>(start);
    if (&other.gpu_ != &gpu_) {
      return {ACL_ERROR_INVALID_PARAM,
              "the events were recorded on different GPUs; expected one, since CUDA has no clock "
              "that they share"};
    }
    FOOTHILL_CUDA_TRY(gpu_.Enter);
    FOOTHILL_CUDA_TRY(cudaEventElapsedTime, milliseconds, other.event_, event_);
    return {};
  }

 private:
  Gpu& gpu_;
  cudaEvent_t event_ = nullptr;
};

}  // namespace

class Queues::Member final : public Queue, public Commands::Stream {
 public:
  Member(Queues& all, Gpu& gpu, FailureLog& failures) : all_(all), gpu_(gpu), failures_(failures) {}
  Member(const Member&) = delete;
  Member& operator=(const Member&) = delete;

  ~Member() override {
    if (stream_ == nullptr) return;
    {
      const std::lock_guard lock(all_.mutex_);
      all_.members_.remove(this);
    }
    if (scratch_ != nullptr && gpu_.Defer(gpu_.Enter())) {
      gpu_.Defer(cudaFreeAsync(scratch_, stream_));
    }
    Drain({});
    gpu_.Defer(cudaStreamDestroy(stream_));
  }

  Status Open() {
    FOOTHILL_CUDA_TRY(gpu_.Enter);
    FOOTHILL_CUDA_TRY(cudaStreamCreateWithFlags, &stream_, cudaStreamNonBlocking);
    const std::lock_guard lock(all_.mutex_);
    all_.members_.push_back(this);
    return {};
  }

  const GpuFacts& facts() const override { return gpu_.facts(); }
  cudaStream_t handle() const override { return stream_; }
  Status Allocate(size_t bytes, Memory* memory) override {
    void* address = nullptr;
    FOOTHILL_CUDA_TRY(cudaMallocAsync, &address, bytes, stream_);
    memory->reset(static_cast<std::byte*>(address),
                  [this](void* block) { gpu_.Defer(cudaFreeAsync(block, stream_)); });
    return {};
  }
  Status Load(const void* /*kernel*/) override { return {}; }
  Status OpenFindings(Findings** findings, uint64_t* number) override {
    if (scratch_ == nullptr) {
      FOOTHILL_CUDA_TRY(cudaMallocAsync, &scratch_, sizeof(Findings), stream_);
      FOOTHILL_CUDA_TRY(cudaMemsetAsync, scratch_, 0, sizeof(Findings), stream_);
    }
    *findings = static_cast<Findings*>(scratch_);
    *number = ++launches_;
    return {};
  }

  Status Add(Launch&& launch, const Ticket& ticket) override {
    FOOTHILL_CUDA_TRY(gpu_.Enter);
    if (Skips(launch, ticket)) return {};
    const bool has_temporary = launch.temporary != nullptr;
    std::list<Kept> kept(has_temporary ? 1 : 0);
    Status status = WithTemporary(has_temporary ? 0 : launch.temporary_bytes, [&](void* temporary) {
      if (!has_temporary) launch.temporary = Memory(Memory(), static_cast<std::byte*>(temporary));
      Commands commands(*this, launch, {});
      RecordSteps(commands, launch.plan->steps);
      FOOTHILL_TRY(commands.Submit());
      if (commands.number() == 0) return Status();
      Findings found;
      FOOTHILL_CUDA_TRY(cudaMemcpyAsync, &found, scratch_, sizeof(found), cudaMemcpyDefault,
                        stream_);
      FOOTHILL_CUDA_TRY(cudaStreamSynchronize, stream_);
      if (launch.count) *launch.count = found.count;
      if (found.last_failed != commands.number()) return Status();
      const Status failure = found.result.ToStatus();
      failures_.Add(ticket.position, launch.plan->name, failure.code(), failure.message());
      NoteOutputs(launch, failures_);
      return Status();
    });
    if (has_temporary) {
      kept.front().memory = std::move(launch.temporary);
      kept.front().bytes = launch.temporary_bytes;
      Keep(kept);
    }
    return status;
  }

  Status Add(CopyBytes&& copy, const Ticket& ticket) override {
    FOOTHILL_CUDA_TRY(gpu_.Enter);
    if (Skips(copy, ticket)) return {};
    std::list<Kept> kept(copy.snapshot ? 1 : 0);
    // CUDA's copies must not overlap.
    const auto copy_through = [&](void* stop) {
      if (stop == nullptr)
        return CopyRows(copy, copy.to, copy.to_pitch, copy.from, copy.from_pitch);
      FOOTHILL_TRY(CopyRows(copy, stop, copy.count, copy.from, copy.from_pitch));
      return CopyRows(copy, copy.to, copy.to_pitch, stop, copy.count);
    };
    FOOTHILL_TRY(WithTemporary(copy.MayOverlap() ? copy.Bytes() : 0, copy_through));
    if (!kept.empty()) {
      kept.front().memory = std::move(copy.snapshot);
      kept.front().bytes = copy.Bytes();
      Keep(kept);
    }
    return {};
  }

  Status Add(const FillBytes& fill, const Ticket& ticket) override {
    FOOTHILL_CUDA_TRY(gpu_.Enter);
    if (Skips(fill, ticket)) return {};
    FOOTHILL_CUDA_TRY(cudaMemsetAsync, fill.to, fill.value, fill.count, stream_);
    return {};
  }

  Status Add(const Notify& notify) override {
    FOOTHILL_CUDA_TRY(gpu_.Enter);
    std::list<Kept> kept(1);
    kept.front().function = notify.function;
    kept.front().call_pending = true;
    const cudaStreamCallback_t call = [](cudaStream_t, cudaError_t, void* data) {
      static_cast<Kept*>(data)->function();
      static_cast<Kept*>(data)->call_pending = false;
    };
    // Unlike cudaLaunchHostFunc, this calls back after a kernel fault too, so no wait is endless.
    FOOTHILL_CUDA_TRY(cudaStreamAddCallback, stream_, call, &kept.front(), 0);
    Keep(kept);
    return {};
  }

  Status Record(std::shared_ptr<const Marker>* marker) override {
    auto made = std::make_shared<EventMarker>(gpu_);
    FOOTHILL_TRY(Check("cudaEventRecord", made->Record(stream_)));
    *marker = std::move(made);
    return {};
  }

  Status Await(const std::shared_ptr<const Marker>& marker, const FailureMark& awaited,
               const Ticket& ticket) override {
    FOOTHILL_CUDA_TRY(gpu_.Enter);
    FOOTHILL_CUDA_TRY(cudaStreamWaitEvent, stream_,
                      static_cast<const EventMarker&>(*marker).event(), 0);
    failures_.Inherit(ticket, *awaited.log, awaited.ticket);
    return {};
  }

  void Throttle() override {
    std::unique_lock lock(mutex_);
    const bool full = kept_.size() >= kMostKeptCommands || kept_bytes_ >= kMostKeptBytes;
    lock.unlock();
    if (full) Drain({});
  }

  bool Idle() const override {
    if (!gpu_.Defer(gpu_.Enter())) return true;
    const cudaError_t result = cudaStreamQuery(stream_);
    if (result == cudaErrorNotReady) return false;
    gpu_.Defer(result);
    return true;
  }

  bool Drain(const Deadline& deadline) override {
    std::list<Kept> earlier;
    {
      const std::lock_guard lock(mutex_);
      earlier.swap(kept_);
      kept_bytes_ = 0;
    }
    if (!Wait(deadline)) {
      Keep(earlier);
      return false;
    }
    // A fault ends the wait at once, perhaps ahead of the callbacks.
    for (const Kept& kept : earlier) {
      while (kept.call_pending && !IsExiting(gpu_.Enter())) std::this_thread::yield();
    }
    return true;
  }

  // CUDA repeats a kernel fault to every later call, so asking again shows it to each thread.
  void CollectFailures() override {
    Idle();
    CollectFault(gpu_, failures_);
  }

 private:
  // What queued work owns. Destroying it may free memory, which CUDA forbids in a callback and
  // which may wait for the whole GPU, so that is left to a thread that waits anyway.
  struct Kept {
    Memory memory;
    size_t bytes = 0;
    std::function<void()> function;
    std::atomic<bool> call_pending{false};
  };

  // Every failure but a fault is known by the time that later work is queued.
  template <class Work>
  bool Skips(const Work& work, const Ticket& ticket) {
    return failures_.Spoils(ticket) && NoteOutputs(work, failures_) && ticket.stops;
  }

  // Takes only the rows' length and number from `size`.
  Status CopyRows(const CopyBytes& size, void* to, size_t to_pitch, const void* from,
                  size_t from_pitch) {
    if (size.rows == 1) {
      FOOTHILL_CUDA_TRY(cudaMemcpyAsync, to, from, size.count, cudaMemcpyDefault, stream_);
    } else {
      FOOTHILL_CUDA_TRY(cudaMemcpy2DAsync, to, to_pitch, from, from_pitch, size.count, size.rows,
                        cudaMemcpyDefault, stream_);
    }
    return {};
  }

  // Calls queue_work(memory), which is null for 0 bytes and lasts until that work has run.
  template <class QueueWork>
  Status WithTemporary(size_t bytes, const QueueWork& queue_work) {
    const auto release = [this](void* memory) { gpu_.Defer(cudaFreeAsync(memory, stream_)); };
    void* memory = nullptr;
    if (bytes > 0) FOOTHILL_CUDA_TRY(cudaMallocAsync, &memory, bytes, stream_);
    const std::unique_ptr<void, decltype(release)> owner(memory, release);
    return queue_work(memory);
  }

  void Keep(std::list<Kept>& more) {
    const std::lock_guard lock(mutex_);
    for (const Kept& kept : more) kept_bytes_ += kept.bytes;
    kept_.splice(kept_.end(), more);
  }

  // CUDA has no wait with a time limit, so that one polls.
  bool Wait(const Deadline& deadline) {
    if (!deadline) {
      if (gpu_.Defer(gpu_.Enter())) gpu_.Defer(cudaStreamSynchronize(stream_));
      return true;
    }
    if (Idle()) return true;
    EventMarker end(gpu_);
    if (!gpu_.Defer(end.Record(stream_))) return Wait({});
    while (!end.Reached()) {
      if (std::chrono::steady_clock::now() >= *deadline) return false;
      std::this_thread::sleep_for(kPollInterval);
    }
    return true;
  }

  Queues& all_;
  Gpu& gpu_;
  FailureLog& failures_;
  cudaStream_t stream_ = nullptr;
  void* scratch_ = nullptr;
  uint64_t launches_ = 0;

  std::mutex mutex_;  // guards the members below
  std::list<Kept> kept_;
  size_t kept_bytes_ = 0;
};

Status Queues::Create(Gpu& gpu, FailureLog& failures, std::unique_ptr<Queue>* queue) {
  auto made = std::make_unique<Member>(*this, gpu, failures);
  FOOTHILL_TRY(made->Open());
  *queue = std::move(made);
  return {};
}

void Queues::Drain() {
  const std::shared_lock lock(mutex_);
  for (Queue* queue : members_) queue->Drain({});
}

}  // namespace foothill::cuda
