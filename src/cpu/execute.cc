#include "cpu/execute.h"

#include <algorithm>
#include <variant>

#include "base/float_mode.h"
#include "cpu/drivers.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"

namespace foothill::cpu {

bool Job::BypassesCache() const {
  constexpr int64_t kLargeBytes = int64_t{32} << 20;
  const View& output = step.outputs[0];
  return kTuning.streams_stores && output.shape.Count() >= kLargeBytes / SizeOf(output.dtype) &&
         std::none_of(step.inputs.begin(), step.inputs.end(),
                      [&](const View& input) { return launch.Address(input) == Address(0); });
}

bool IsFasterLowered(const Step& step) {
  constexpr int64_t kTinyRow = 4;
  constexpr int64_t kManyRows = 1024;
  const auto has_tiny_rows = [](const Shape& shape, int first_axis) {
    int64_t length = 1;
    for (int axis = first_axis; axis < shape.rank; ++axis) length *= shape[axis];
    return length <= kTinyRow && shape.Count() >= kManyRows * length;
  };
  if (const auto* kind = std::get_if<NormalizeBackward>(&step.kind))
    return has_tiny_rows(step.inputs[1].shape, kind->first_axis);
  return std::holds_alternative<Triangle>(step.kind) &&
         has_tiny_rows(step.outputs[0].shape, step.outputs[0].shape.rank - 1);
}

StepMemory MemoryOf(const Step& step) {
  return std::visit(
      [&](const auto& kind) {
        StepMemory memory;
        if constexpr (requires { WorkspaceBytes(step, kind); })
          memory.workspace_bytes = WorkspaceBytes(step, kind);
        if constexpr (requires { ScratchBytes(step, kind); })
          memory.scratch_bytes = ScratchBytes(step, kind);
        return memory;
      },
      step.kind);
}

int64_t CostOf(const Launch& launch, int64_t most) {
  int64_t room = most;
  for (const Step& step : launch.plan->steps) {
    const int64_t cost = std::visit([&](const auto& kind) { return Cost(step, kind); }, step.kind);
    if (cost >= room) return most;
    room -= cost;
  }
  return most - room;
}

bool IsSmall(const Launch& launch) {
  // A worker with no other threads saves the caller less.
  static const int64_t most = (WantedThreadCount() == 1 ? 8 : 2) * kGrain;
  return CostOf(launch, most + 1) <= most;
}

Status Execute(const Launch& launch, const Kernels& kernels, const ThreadPool& threads) {
  const DefaultFloatMode mode;
  ResultBlock result;
  for (const Step& step : launch.plan->steps) {
    const Job job = {launch, step, kernels, threads, result};
    std::visit([&](const auto& kind) { Run(job, kind); }, step.kind);
    if (result.failed()) break;
  }
  return result.ToStatus();
}

}  // namespace foothill::cpu
