#include "plan/launch.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory_resource>
#include <utility>

#include "base/address_range.h"
#include "plan/checks.h"
#include "plan/outputs.h"

namespace foothill {
namespace {

Status RefuseAddress(const View& view, const void* address, uintptr_t alignment) {
  if (address == nullptr) {
    return Error(ACLNN_ERR_PARAM_NULLPTR, view.name,
                 " has a null data address; expected device memory, given to aclCreateTensor or "
                 "aclSetTensorAddr");
  }
  return Invalid(view.name, " has the data address ", address, "; expected a multiple of ",
                 alignment, " for dtype ", view.dtype);
}

inline Status CheckAddress(const Launch& launch, const View& view) {
  if (view.slot < 0) return {};
  const void* address = launch.addresses[view.slot];
  const uintptr_t alignment = SizeOf(view.dtype) >> (kComplexTypes.Contains(view.dtype) ? 1 : 0);
  const bool is_aligned = (reinterpret_cast<uintptr_t>(address) & (alignment - 1)) == 0;
  if ((address != nullptr && is_aligned) || view.Empty()) return {};
  return RefuseAddress(view, address, alignment);
}

Status CheckWorkspace(uint64_t needed, const void* workspace, uint64_t bytes) {
  if (needed == 0) return {};
  if (workspace == nullptr) {
    return Error(ACLNN_ERR_PARAM_NULLPTR, "workspace is null; expected ", needed,
                 " bytes of device memory");
  }
  if (bytes < needed) {
    return Invalid("workspaceSize is ", bytes, "; expected at least ", needed,
                   ", as phase one reported");
  }
  return {};
}

// Compares extents alone, so interleaved views count as overlapping.
bool MayOverlap(const Launch& launch, const View& a, const View& b) {
  if (a.Empty() || b.Empty() || (a.slot < 0) != (b.slot < 0)) return false;
  const auto range = [&](const View& view) {
    return AddressRange::Of(view.slot < 0 ? nullptr : launch.addresses[view.slot], view);
  };
  return range(a).Overlaps(range(b));
}

bool SameElements(const Launch& launch, const View& a, const View& b) {
  const bool same_start =
      a.slot == b.slot ? a.offset == b.offset : launch.Address(a) == launch.Address(b);
  return same_start && SizeOf(a.dtype) == SizeOf(b.dtype) && a.shape == b.shape &&
         a.strides == b.strides;
}

// Whether they lie like the two parts of one complex tensor, and so share no byte.
bool AreInterleaved(const Launch& launch, const View& a, const View& b) {
  const auto is_even = [](int64_t stride) { return stride % 2 == 0; };
  if (a.dtype != b.dtype || !std::ranges::all_of(a.strides, is_even)) return false;
  const auto precedes = [&](View first, const View& second) {
    ++first.offset;
    return SameElements(launch, first, second);
  };
  return precedes(a, b) || precedes(b, a);
}

bool WritesInPlace(const Launch& launch, const Step& step) {
  for (const View& output : step.outputs) {
    for (const View& input : step.inputs) {
      if (!MayOverlap(launch, input, output)) continue;
      if (!step.traits().in_place) return false;
      if (!SameElements(launch, input, output) && !AreInterleaved(launch, input, output))
        return false;
    }
  }
  return true;
}

// Adds a copy of `input` to `plan`, and points `input` at it. What is broadcast stays so.
Status AddSnapshot(View& input, Plan& plan) {
  View distinct = input;
  for (int axis = 0; axis < input.shape.rank; ++axis) {
    if (input.strides[axis] == 0) distinct.shape.sizes[axis] = 1;
  }
  View copy;
  FOOTHILL_TRY(plan.AddTemporary(input.name, input.dtype, distinct.shape, &copy));
  plan.Add(Copy{}, {distinct}, {copy});
  input = copy.BroadcastTo(input.shape);
  return {};
}

// Adds `step` to `plan` with its outputs in temporaries, and then the copies from there. A step
// that writes part of its output reads copies instead, so that the rest need not move.
Status StageOutputs(const Launch& launch, const Step& step, Plan& plan) {
  Step staged = step;
  if (step.traits().writes_part) {
    for (View& input : staged.inputs) {
      if (MayOverlap(launch, input, step.outputs[0])) FOOTHILL_TRY(AddSnapshot(input, plan));
    }
    plan.steps.push_back(std::move(staged));
    return {};
  }
  for (View& output : staged.outputs) {
    if (output.Empty()) continue;
    FOOTHILL_TRY(plan.AddTemporary(output.name, output.dtype, Shape(output.shape), &output));
  }
  plan.steps.push_back(staged);
  for (size_t i = 0; i < step.outputs.size(); ++i) {
    plan.Add(Copy{}, {staged.outputs[i]}, {step.outputs[i]});
  }
  return {};
}

struct InputPlace {
  size_t step;
  size_t input;
};

// A union of address ranges. Each operation takes logarithmic time on average.
class RangeUnion {
 public:
  explicit RangeUnion(std::pmr::memory_resource* memory) : begins_(memory) {}

  void Add(AddressRange range) {
    if (range.end <= range.begin) return;
    auto next = begins_.lower_bound(range.begin);
    for (; next != begins_.end() && next->second <= range.end; next = begins_.erase(next)) {
      range = {std::min(range.begin, next->second), std::max(range.end, next->first)};
    }
    begins_.emplace_hint(next, range.end, range.begin);
  }

  bool Overlaps(const AddressRange& range) const {
    const auto next = begins_.upper_bound(range.begin);
    return next != begins_.end() && range.Overlaps({next->second, next->first});
  }

 private:
  std::pmr::map<uintptr_t, uintptr_t> begins_;  // of disjoint ranges, by their ends
};

// The inputs that share bytes with another argument, which an earlier step has written.
std::vector<InputPlace> FindAliasedInputs(const Launch& launch) {
  const Plan& plan = *launch.plan;
  std::vector<InputPlace> aliased;
  if (plan.steps.size() < 2) return aliased;
  std::array<std::byte, 2048> room;  // so that only long lists allocate
  std::pmr::monotonic_buffer_resource memory(room.data(), room.size());
  std::pmr::vector<bool> is_written(plan.arguments.size(), false, &memory);
  RangeUnion written(&memory);
  bool any_written = false;
  for (size_t step = 1; step < plan.steps.size(); ++step) {
    for (const View& output : plan.steps[step - 1].outputs) {
      if (!plan.TouchesArgument(output) || is_written[output.slot]) continue;
      is_written[output.slot] = any_written = true;
      written.Add(AddressRange::Of(launch.addresses[output.slot], plan.arguments[output.slot]));
    }
    const std::vector<View>& inputs = plan.steps[step].inputs;
    for (size_t i = 0; i < inputs.size() && any_written; ++i) {
      const View& input = inputs[i];
      if (plan.TouchesArgument(input) && !is_written[input.slot] &&
          written.Overlaps(AddressRange::Of(launch.addresses[input.slot], input))) {
        aliased.push_back({step, i});
      }
    }
  }
  return aliased;
}

Status AvoidOverlap(Launch& launch) {
  const auto in_place = [&](const Step& step) { return WritesInPlace(launch, step); };
  const std::vector<InputPlace> aliased = FindAliasedInputs(launch);
  if (aliased.empty() &&
      std::all_of(launch.plan->steps.begin(), launch.plan->steps.end(), in_place)) {
    return {};
  }

  auto plan = std::make_shared<Plan>(*launch.plan);
  std::vector<Step> steps = std::exchange(plan->steps, {});
  for (const auto& [step, input] : aliased) {
    FOOTHILL_TRY(AddSnapshot(steps[step].inputs[input], *plan));
  }
  for (const Step& step : steps) {
    if (in_place(step)) {
      plan->steps.push_back(step);
    } else {
      FOOTHILL_TRY(StageOutputs(launch, step, *plan));
    }
  }
  launch.plan = std::move(plan);
  return {};
}

}  // namespace

Status MakeLaunch(std::shared_ptr<const Plan> plan, std::vector<std::byte*> addresses,
                  void* workspace, uint64_t workspace_bytes, Launch* launch) {
  FOOTHILL_TRY(CheckWorkspace(plan->AskedWorkspaceBytes(), workspace, workspace_bytes));
  *launch = {std::move(plan), std::move(addresses), static_cast<std::byte*>(workspace)};
  for (const Step& step : launch->plan->steps) {
    for (const View& view : step.inputs) FOOTHILL_TRY(CheckAddress(*launch, view));
    for (const View& view : step.outputs) FOOTHILL_TRY(CheckAddress(*launch, view));
  }
  FOOTHILL_TRY(
      CheckDisjointOutputs(*launch->plan, [&](int slot) { return launch->addresses[slot]; }));
  FOOTHILL_TRY(AvoidOverlap(*launch));
  launch->temporary_bytes = launch->plan->temporary_bytes;
  return {};
}

}  // namespace foothill
