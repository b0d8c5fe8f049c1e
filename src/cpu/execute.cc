#include "cpu/execute.h"

#include <algorithm>
#include <variant>

#include "base/float_mode.h"
#include "cpu/drivers.h"
#include "cpu/tuning.h"

namespace foothill::cpu {

namespace {

// Roughly how long a step takes, in elements of a Logit. Logic on single bytes is the one kernel
// that is several times faster.
int64_t Effort(const Step& step) {
  const int64_t count = (step.inputs.empty() ? step.outputs : step.inputs)[0].shape.Count();
  const auto is_byte = [](const View& view) { return SizeOf(view.dtype) == 1; };
  const bool on_bytes = std::holds_alternative<Map>(step.kind) && is_byte(step.outputs[0]) &&
                        std::all_of(step.inputs.begin(), step.inputs.end(), is_byte);
  return on_bytes ? count / 6 : count;
}

}  // namespace

bool Job::BypassesCache() const {
  constexpr int64_t kLargeBytes = int64_t{32} << 20;
  const View& output = step.outputs[0];
  return kTuning.streams_stores && output.shape.Count() >= kLargeBytes / SizeOf(output.dtype) &&
         std::none_of(step.inputs.begin(), step.inputs.end(),
                      [&](const View& input) { return launch.Address(input) == Address(0); });
}

uint64_t WorkspaceBytes(const Step& step) {
  const auto* select = std::get_if<Select>(&step.kind);
  return select != nullptr ? WorkspaceBytes(step, *select) : 0;
}

bool IsSmall(const Launch& launch) {
  int64_t room = 2 * kGrain;
  for (const Step& step : launch.plan->steps) {
    const int64_t effort = Effort(step);
    if (effort > room) return false;
    room -= effort;
  }
  return true;
}

void Execute(const Launch& launch, const Kernels& kernels, const Team& team) noexcept {
  const DefaultFloatMode mode;
  for (const Step& step : launch.plan->steps) {
    std::visit([&](const auto& kind) { Run({launch, step, kernels, team}, kind); }, step.kind);
  }
}

}  // namespace foothill::cpu
