#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <variant>

#include "cpu/execute.h"
#include "cpu/team.h"
#include "plan/backend.h"
#include "plan/launch.h"

namespace foothill::cpu {

// Whether and when a queue came to a marker.
struct Stamp {
  std::chrono::steady_clock::time_point time;  // written before `reached`
  std::atomic<bool> reached{false};
};

// The first launch of a queue that failed since the last synchronisation.
class Failure {
 public:
  void Set(const char* name, const BadIndex& bad_index) noexcept;
  Status Take();

 private:
  std::mutex mutex_;
  std::atomic<const char*> name_{nullptr};
  BadIndex bad_index_{};
};

struct RunKernels {
  Launch launch;
  const Kernels* kernels = nullptr;
  Memory temporary;
  Failure* failure = nullptr;
};

struct SetStamp {
  std::shared_ptr<Stamp> stamp;
};

struct AwaitStamp {
  std::shared_ptr<const Stamp> stamp;
};

// One entry of a queue.
using Task = std::variant<AwaitStamp, SetStamp, RunKernels, CopyBytes, FillBytes, Notify>;

// False while the task awaits a stamp.
bool CanRun(const Task& task);

// Whether it can run now and would take no longer than waking the worker.
bool CanRunInline(const Task& task);

// The memory that it holds while it is queued, in units of about an ordinary task.
int64_t WeightOf(const Task& task);

// Only RunKernels needs a team. Without one, the calling thread does all the work.
void Run(const Task& task, const Team* team) noexcept;

}  // namespace foothill::cpu
