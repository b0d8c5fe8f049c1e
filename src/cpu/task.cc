#include "cpu/task.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "base/exceptions.h"
#include "cpu/memory.h"

namespace foothill::cpu {
namespace {

// One thread moves this much in about the time that waking another takes.
constexpr size_t kSmallBytes = size_t{256} << 10;
constexpr size_t kBytesPerWeight = size_t{256} << 10;
// A unit of weight is also about a millisecond. No task weighs so much by its time alone that a
// program could not queue a few.
constexpr int64_t kCostPerWeight = int64_t{1} << 22;
constexpr int64_t kMostCost = 128 * kCostPerWeight;

// Calls move(offset, length) on parts of `count` bytes.
template <class Move>
void Share(size_t count, const ThreadPool* threads, const Move& move) {
  if (threads == nullptr) return move(0, count);
  threads->Split(static_cast<int64_t>(count), kSmallBytes,
                 [&](int64_t begin, int64_t end, std::byte*) { move(begin, end - begin); });
}

// Runs or skips a launch, a copy or a fill.
template <class Work, class Body>
void RunWork(const Task& task, const Work& work, const char* what, const Body& body) {
  FailureLog& failures = *task.failures;
  if (failures.Spoils(task.ticket) && NoteOutputs(work, failures) && task.ticket.stops) return;
  try {
    const Status status = body();
    if (status.ok()) return;
    failures.Add(task.ticket.position, what, status.code(), status.message());
  } catch (...) {
    const CaughtException caught = DescribeCurrentException();
    failures.Add(task.ticket.position, what, caught.code, caught.message);
  }
  NoteOutputs(work, failures);
}

}  // namespace

Status TakeTemporary(Launch& launch) {
  const Status status = AllocateTemporary(launch.temporary_bytes, &launch.temporary);
  if (status.ok()) return {};
  // By the first three words, torch-npu knows to raise an OutOfMemoryError.
  return Error(status.code(), "Failed to allocate a temporary: ", status.message());
}

bool CanRun(const Task& task) {
  const auto* await = std::get_if<AwaitStamp>(&task.work);
  return await == nullptr || await->stamp->reached;
}

bool CanRunInline(const Task& task) {
  if (task.ticket.held && !std::holds_alternative<AwaitStamp>(task.work)) return false;
  if (const auto* run = std::get_if<RunKernels>(&task.work)) return IsSmall(run->launch);
  if (const auto* copy = std::get_if<CopyBytes>(&task.work)) return copy->count <= kSmallBytes;
  if (const auto* fill = std::get_if<FillBytes>(&task.work)) return fill->count <= kSmallBytes;
  return CanRun(task);
}

int64_t CostOf(const Task& task) {
  if (const auto* run = std::get_if<RunKernels>(&task.work)) return CostOf(run->launch, kMostCost);
  size_t bytes = 0;
  if (const auto* copy = std::get_if<CopyBytes>(&task.work)) bytes = copy->count;
  if (const auto* fill = std::get_if<FillBytes>(&task.work)) bytes = fill->count;
  return static_cast<int64_t>(std::min<size_t>(bytes / sizeof(float), kMostCost));
}

int64_t WeightOf(const Task& task, int64_t cost) {
  size_t owned = 0;
  if (const auto* run = std::get_if<RunKernels>(&task.work))
    owned = run->launch.temporary ? run->launch.temporary_bytes : 0;
  if (const auto* copy = std::get_if<CopyBytes>(&task.work))
    owned = copy->snapshot ? copy->count : 0;
  return static_cast<int64_t>(1 + owned / kBytesPerWeight) + cost / kCostPerWeight;
}

void Run(Task& task, const ThreadPool* threads) noexcept {
  if (auto* run = std::get_if<RunKernels>(&task.work)) {
    RunWork(task, run->launch, run->launch.plan->name, [&] {
      if (LacksTemporary(run->launch)) FOOTHILL_TRY(TakeTemporary(run->launch));
      return Execute(run->launch, *run->kernels, *threads);
    });
  } else if (const auto* copy = std::get_if<CopyBytes>(&task.work)) {
    RunWork(task, *copy, "a copy", [&] {
      Share(copy->count, copy->MayOverlap() ? nullptr : threads,
            [copy](size_t offset, size_t length) {
              std::memmove(static_cast<std::byte*>(copy->to) + offset,
                           static_cast<const std::byte*>(copy->from) + offset, length);
            });
      return Status();
    });
  } else if (const auto* fill = std::get_if<FillBytes>(&task.work)) {
    RunWork(task, *fill, "a fill", [&] {
      Share(fill->count, threads, [fill](size_t offset, size_t length) {
        std::memset(static_cast<std::byte*>(fill->to) + offset, fill->value, length);
      });
      return Status();
    });
  } else if (const auto* set = std::get_if<SetStamp>(&task.work)) {
    set->stamp->time = std::chrono::steady_clock::now();
    set->stamp->reached = true;
  } else if (const auto* await = std::get_if<AwaitStamp>(&task.work)) {
    task.failures->Inherit(task.ticket, *await->awaited.log, await->awaited.ticket);
  } else if (const auto* notify = std::get_if<Notify>(&task.work)) {
    notify->function();
  }
}

}  // namespace foothill::cpu
