#include "cpu/queue.h"

#include <chrono>
#include <functional>
#include <memory>
#include <utility>

#include "cpu/task.h"
#include "cpu/thread_pool.h"

namespace foothill::cpu {
namespace {

// Submitters wait from this weight until half of it is left, so that they wake seldom.
constexpr int64_t kFullWeight = 1024;

constexpr uint64_t kMostUnusedBytes = uint64_t{64} << 20;  // of a shared temporary

class CpuMarker final : public Marker, public Stamp {
 public:
  explicit CpuMarker(Engine& engine) : engine_(engine) {}

  bool Reached() const override { return reached; }

  void Wait() const override {
    engine_.Wait([this] { return Reached(); });
  }

  Status MillisecondsSince(const Marker& start, float* milliseconds) const override {
    const auto span = time - static_cast<const CpuMarker&>(start).time;
    *milliseconds = std::chrono::duration<float, std::milli>(span).count();
    return {};
  }

 private:
  Engine& engine_;
};

// A copy of several rows is a Copy step over two matrices of bytes.
Status MakeRowsLaunch(const CopyBytes& copy, Launch* launch) {
  const auto matrix = [&](const char* name, int slot, size_t pitch) {
    const Shape shape{2, {static_cast<int64_t>(copy.rows), static_cast<int64_t>(copy.count)}};
    const int64_t step = copy.count > 1 ? 1 : 0;
    return View{name, slot, DType::kUint8, 0, shape, {static_cast<int64_t>(pitch), step}};
  };
  auto plan = std::make_shared<Plan>();
  plan->name = "a copy";
  plan->arguments = {matrix("src", 0, copy.from_pitch), matrix("dst", 1, copy.to_pitch)};
  plan->Add(Copy{}, {plan->arguments[0]}, {plan->arguments[1]});
  auto* from = static_cast<std::byte*>(const_cast<void*>(copy.from));
  return MakeLaunch(std::move(plan), {from, static_cast<std::byte*>(copy.to)}, nullptr, 0, launch);
}

class CpuQueue final : public Queue {
 public:
  CpuQueue(Engine& engine, const Kernels& kernels, int device, FailureLog& failures)
      : engine_(engine), kernels_(kernels), failures_(failures), queue_(device) {}
  ~CpuQueue() override { engine_.Retire(queue_); }

  Status Add(Launch&& launch, const Ticket& ticket) override {
    if (LacksTemporary(launch) && !ticket.held) FOOTHILL_TRY(GiveTemporary(launch));
    return Submit(RunKernels{std::move(launch), &kernels_}, ticket);
  }

  Status Add(CopyBytes&& copy, const Ticket& ticket) override {
    if (copy.rows == 1) return Submit(std::move(copy), ticket);
    Launch launch;
    FOOTHILL_TRY(MakeRowsLaunch(copy, &launch));
    // The source is a private copy, so this launch needs no temporary. The copy is kept in its
    // place, and its size counts towards the queue's limit.
    if (copy.snapshot) {
      launch.temporary_bytes = copy.Bytes();
      launch.temporary = std::move(copy.snapshot);
    }
    return Add(std::move(launch), ticket);
  }

  Status Add(const FillBytes& fill, const Ticket& ticket) override { return Submit(fill, ticket); }

  // Other queues may have their turns between two tasks, so an announcement rides with the next.
  Status Add(const Notify& notify) override {
    if (!notify.announces) return Submit(notify);
    announce_ = notify.function;
    return {};
  }

  Status Record(bool /*timed*/, std::shared_ptr<const Marker>* marker) override {
    auto made = std::make_shared<CpuMarker>(engine_);
    FOOTHILL_TRY(Submit(SetStamp{made}));
    *marker = std::move(made);
    return {};
  }

  Status Await(const std::shared_ptr<const Marker>& marker, const FailureMark& awaited,
               const Ticket& ticket) override {
    if (marker->Reached() && !awaited.log->Spoils(awaited.ticket)) return {};
    return Submit(AwaitStamp{std::static_pointer_cast<const CpuMarker>(marker), awaited}, ticket);
  }

  void Throttle() override {
    if (queue_.weight() < kFullWeight) return;
    engine_.Wait([this] { return queue_.weight() <= kFullWeight / 2; });
  }

  bool Idle() const override { return queue_.weight() == 0; }

  bool Drain(const Deadline& deadline) override {
    const uint64_t added = queue_.added();
    return engine_.Wait([&] { return queue_.finished() >= added; }, deadline);
  }

 private:
  // The launches of a queue run one after another, so those that wait can share a temporary. That
  // spares them new pages. A small launch does not keep a far larger one alive.
  Status GiveTemporary(Launch& launch) {
    const uint64_t bytes = launch.temporary_bytes;
    if (bytes <= temporary_bytes_ && temporary_bytes_ - bytes <= kMostUnusedBytes) {
      launch.temporary = temporary_.lock();
      if (launch.temporary) return {};
    }
    FOOTHILL_TRY(TakeTemporary(launch));
    temporary_ = launch.temporary;
    temporary_bytes_ = bytes;
    return {};
  }

  Status Submit(Task::Work&& work, const Ticket& ticket = {}) {
    Task task{std::move(work), &failures_, ticket};
    if (!Idle() || !CanRunInline(task)) {
      engine_.Add(queue_, std::move(task), std::exchange(announce_, nullptr));
      return {};
    }
    const bool needs_pool = std::holds_alternative<RunKernels>(task.work);
    const ThreadPool* threads = needs_pool ? &ThreadPool::OfThisThread() : nullptr;
    if (announce_) std::exchange(announce_, nullptr)();
    Run(task, threads);
    return {};
  }

  Engine& engine_;
  const Kernels& kernels_;
  FailureLog& failures_;
  Engine::TaskQueue queue_;
  std::function<void()> announce_;
  std::weak_ptr<std::byte> temporary_;  // the latest, while a launch holds it
  uint64_t temporary_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Queue> MakeQueue(Engine& engine, const Kernels& kernels, int device,
                                 FailureLog& failures) {
  return std::make_unique<CpuQueue>(engine, kernels, device, failures);
}

}  // namespace foothill::cpu
