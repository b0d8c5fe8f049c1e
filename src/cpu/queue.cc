#include "cpu/queue.h"

#include <chrono>
#include <optional>
#include <utility>

#include "cpu/memory.h"
#include "cpu/task.h"
#include "cpu/team.h"

namespace foothill::cpu {
namespace {

// Submitters wait from this weight until half of it is left, so that they wake seldom.
constexpr int64_t kFullWeight = 1024;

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

class CpuQueue final : public Queue {
 public:
  CpuQueue(Engine& engine, const Kernels& kernels, int device)
      : engine_(engine), kernels_(kernels), lane_(device) {}
  ~CpuQueue() override { engine_.Retire(lane_); }

  Status Add(Launch&& launch) override {
    Memory temporary;
    if (launch.temporary_bytes > 0) {
      FOOTHILL_TRY(AllocateMemory(launch.temporary_bytes, &temporary));
      launch.temporary = temporary.get();
    }
    if (!solo_) solo_.emplace(1);
    return Submit(RunKernels{std::move(launch), &kernels_, std::move(temporary), &failure_});
  }

  Status Add(CopyBytes&& copy) override { return Submit(std::move(copy)); }
  Status Add(const FillBytes& fill) override { return Submit(fill); }
  Status Add(const Notify& notify) override { return Submit(notify); }

  Status Record(std::shared_ptr<const Marker>* marker) override {
    auto made = std::make_shared<CpuMarker>(engine_);
    FOOTHILL_TRY(Submit(SetStamp{made}));
    *marker = std::move(made);
    return {};
  }

  Status Await(const std::shared_ptr<const Marker>& marker) override {
    if (marker->Reached()) return {};
    return Submit(AwaitStamp{std::static_pointer_cast<const CpuMarker>(marker)});
  }

  void Pace() override {
    if (lane_.weight() < kFullWeight) return;
    engine_.Wait([this] { return lane_.weight() <= kFullWeight / 2; });
  }

  bool Idle() const override { return lane_.weight() == 0; }

  bool Drain(const Deadline& deadline) override {
    const uint64_t added = lane_.added();
    return engine_.Wait([&] { return lane_.finished() >= added; }, deadline);
  }

  Status TakeFailure() override { return failure_.Take(); }

 private:
  Status Submit(Task&& task) {
    if (Idle() && CanRunInline(task)) {
      Run(task, solo_ ? &*solo_ : nullptr);
    } else {
      engine_.Add(lane_, std::move(task));
    }
    return {};
  }

  Engine& engine_;
  const Kernels& kernels_;
  Engine::Lane lane_;
  Failure failure_;
  std::optional<Team> solo_;  // for inline launches; made with the first launch
};

}  // namespace

std::unique_ptr<Queue> MakeQueue(Engine& engine, const Kernels& kernels, int device) {
  return std::make_unique<CpuQueue>(engine, kernels, device);
}

}  // namespace foothill::cpu
