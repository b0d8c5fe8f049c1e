#include "cuda/queue.h"

#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

#include "cuda/copies.h"
#include "cuda/marker.h"
#include "cuda/stopwatch.h"
#include "cuda/submission.h"

namespace foothill::cuda {
namespace {

// The checker's search for NaN pins a copy of each operand. A submitter waits for its stream while
// unfinished work holds this much.
constexpr size_t kMostObservedBytes = size_t{256} << 20;

constexpr std::chrono::microseconds kPollInterval{50};

void Discard(Keeper::Remains& remains) {
  remains.clear();
  RunPostponedFrees();
}

void DiscardWithoutWaiting(Keeper::Remains& remains) {
  const FreesPostponed postponed;
  remains.clear();
}

}  // namespace

class Queues::Member final : public Queue {
 public:
  Member(Queues& all, FailureLog& failures)
      : all_(all), gpu_(all.gpu()), stream_(all.resources_, failures) {}
  Member(const Member&) = delete;
  Member& operator=(const Member&) = delete;

  ~Member() override {
    if (stream_.handle() == nullptr) return;
    {
      const std::lock_guard lock(all_.mutex_);
      all_.members_.remove(this);
    }
    Drain({});
  }

  Status Open() {
    FOOTHILL_TRY(stream_.Open());
    const std::lock_guard lock(all_.mutex_);
    all_.members_.push_back(this);
    return {};
  }

  Status Add(Launch&& launch, const Ticket& ticket) override {
    FOOTHILL_CUDA_TRY(gpu_.Enter);
    Submission submission(stream_, ticket);
    if (!submission.Admit(launch)) return {};
    if (launch.temporary)
      return Keeping(launch.temporary, 0, [&] { return submission.Run(launch); });
    Memory temporary;
    if (launch.temporary_bytes > 0) {
      FOOTHILL_TRY(stream_.Allocate(launch.temporary_bytes, &temporary));
    }
    launch.temporary = Memory(Memory(), temporary.get());  // it is freed here, in stream order
    return submission.Run(launch);
  }

  Status Add(CopyBytes&& copy, const Ticket& ticket) override {
    FOOTHILL_CUDA_TRY(gpu_.Enter);
    Submission submission(stream_, ticket);
    if (!submission.Admit(copy)) return {};
    const size_t observed = copy.to == copy.snapshot.get() ? copy.Bytes() : 0;
    return Keeping(copy.snapshot, observed, [&] { return QueueCopy(submission, copy); });
  }

  Status Add(const FillBytes& fill, const Ticket& ticket) override {
    FOOTHILL_CUDA_TRY(gpu_.Enter);
    Submission submission(stream_, ticket);
    return submission.Admit(fill) ? QueueFill(submission, fill) : Status();
  }

  Status Add(const Notify& notify) override {
    FOOTHILL_CUDA_TRY(gpu_.Enter);
    return stopwatch_.Add(notify);
  }

  Status Record(bool timed, std::shared_ptr<const Marker>* marker) override {
    auto made = std::make_shared<EventMarker>(stream_.events(), timed, stream_.ledger().End());
    FOOTHILL_TRY(Check("cudaEventRecord", made->Record(stream_.handle())));
    *marker = std::move(made);
    return {};
  }

  Status Await(const std::shared_ptr<const Marker>& marker, const FailureMark& awaited,
               const Ticket& ticket) override {
    FOOTHILL_CUDA_TRY(gpu_.Enter);
    const auto& record = static_cast<const EventMarker&>(*marker);
    Ledger::SettleAll();
    std::shared_ptr<Receipt> receipt;
    ReceiptOrder order = {};
    if (record.place().ledger.get() != &stream_.ledger() && Ledger::IsInDoubt(record.place())) {
      FOOTHILL_TRY(stream_.PrepareReceipt(&receipt, &order));
    }
    FOOTHILL_CUDA_TRY(cudaStreamWaitEvent, stream_.handle(), record.event(), 0);
    if (receipt && stream_.ledger().OpenWait(record.place(), awaited, ticket, receipt, &order)) {
      stream_.SendReceipt(order);
    }
    stream_.failures().Inherit(ticket, *awaited.log, awaited.ticket);
    return {};
  }

  // CUDA itself makes a submitter wait when its queue is full.
  void Throttle() override {
    Keeper::Remains remains;
    Reap(remains);
    DiscardWithoutWaiting(remains);
    if (stream_.keeper().weight() >= kMostObservedBytes) Drain({});
  }

  bool Idle() const override {
    if (!HasEnded()) return false;
    SettleLedgers(gpu_);
    return true;
  }

  bool Drain(const Deadline& deadline) override {
    Keeper::Remains remains;
    if (!Wait(deadline, remains)) return false;
    deadline ? DiscardWithoutWaiting(remains) : Discard(remains);
    return true;
  }

  // CUDA repeats a kernel fault to every later call, so a query finds it.
  void CollectFailures() override {
    HasEnded();
    CollectFromGpu(gpu_, stream_.failures());
  }

  void Reap(Keeper::Remains& remains) { stream_.keeper().Reap(remains); }

  // As Drain, but the caller discards the remains.
  bool Wait(const Deadline& deadline, Keeper::Remains& remains) {
    const uint64_t kept = stream_.keeper().added();
    if (deadline && !Poll(*deadline)) return false;
    if (!deadline && gpu_.Defer(gpu_.Enter())) gpu_.Defer(cudaStreamSynchronize(stream_.handle()));
    stream_.keeper().ReapAll(kept, gpu_, remains);
    SettleLedgers(gpu_);
    return true;
  }

 private:
  // Calls `queue_work`, and keeps `memory` for whatever that has queued, even if it then fails.
  template <class QueueWork>
  Status Keeping(const Memory& memory, size_t weight, const QueueWork& queue_work) {
    Keeper::Slot slot(memory, weight);
    const auto keep = [this](Keeper::Slot* full) {
      stream_.keeper().Keep(*full, stream_.handle());
    };
    const std::unique_ptr<Keeper::Slot, decltype(keep)> at_exit(&slot, keep);
    return queue_work();
  }

  bool HasEnded() const {
    return !gpu_.Defer(gpu_.Enter()) || gpu_.HasEnded(cudaStreamQuery(stream_.handle()));
  }

  // CUDA has no wait with a time limit. The event leaves out work that other threads add meanwhile.
  bool Poll(std::chrono::steady_clock::time_point deadline) {
    if (HasEnded()) return true;
    PooledEvent end(stream_.events(), false);
    const bool is_recorded = end.Record(stream_.handle()) == cudaSuccess;
    while (!(is_recorded ? end.Reached() : HasEnded())) {
      if (std::chrono::steady_clock::now() >= deadline) return false;
      std::this_thread::sleep_for(kPollInterval);
    }
    return true;
  }

  Queues& all_;
  Gpu& gpu_;
  CudaStream stream_;
  Stopwatch stopwatch_{stream_};
};

Status Queues::Create(FailureLog& failures, std::unique_ptr<Queue>* queue) {
  auto made = std::make_unique<Member>(*this, failures);
  FOOTHILL_TRY(made->Open());
  *queue = std::move(made);
  return {};
}

void Queues::Drain() {
  Keeper::Remains remains;
  std::shared_lock lock(mutex_);
  for (Member* member : members_) member->Wait({}, remains);
  lock.unlock();
  Discard(remains);
}

void Queues::Reap() {
  Keeper::Remains remains;
  std::shared_lock lock(mutex_);
  for (Member* member : members_) member->Reap(remains);
  lock.unlock();
  DiscardWithoutWaiting(remains);
}

void Queues::FreeSpareMemory() {
  Reap();
  RunPostponedFrees();
  resources_.temporaries.Trim();
}

}  // namespace foothill::cuda
