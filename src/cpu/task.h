#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <variant>

#include "cpu/execute.h"
#include "cpu/thread_pool.h"
#include "plan/backend.h"
#include "plan/launch.h"

namespace foothill::cpu {

// Whether and when a queue came to a marker.
struct Stamp {
  std::chrono::steady_clock::time_point time;  // written before `reached`
  std::atomic<bool> reached{false};
};

struct RunKernels {
  Launch launch;
  const Kernels* kernels = nullptr;
};

struct SetStamp {
  std::shared_ptr<Stamp> stamp;
};

struct AwaitStamp {
  std::shared_ptr<const Stamp> stamp;
  FailureMark awaited;
};

// One entry of a queue.
struct Task {
  using Work = std::variant<AwaitStamp, SetStamp, RunKernels, CopyBytes, FillBytes, Notify>;

  Work work;
  FailureLog* failures = nullptr;  // of the queue
  Ticket ticket;
};

inline bool LacksTemporary(const Launch& launch) {
  return launch.temporary_bytes > 0 && !launch.temporary;
}
Status TakeTemporary(Launch& launch);

// False while the task awaits a stamp.
bool CanRun(const Task& task);

// Whether it can run now and would take no longer than waking the worker.
bool CanRunInline(const Task& task);

// About the time that it will take, as for a launch.
int64_t CostOf(const Task& task);

// The memory that it holds while it is queued and its cost, in units of about an ordinary task. The
// cost counts because a client that is interrupted waits for the queue.
int64_t WeightOf(const Task& task, int64_t cost);

// Only RunKernels needs a pool. Without one, the calling thread does all the work. A failure goes
// to the queue's log. A launch that lacks its temporary takes it now.
void Run(Task& task, const ThreadPool* threads) noexcept;

}  // namespace foothill::cpu
