#include "plan/launch.h"

#include <algorithm>
#include <utility>

#include "plan/checks.h"

namespace foothill {
namespace {

constexpr uint64_t kTemporaryAlignment = 64;

Status CheckAddress(const Launch& launch, const View& view) {
  if (view.Empty()) return {};
  const void* address = launch.addresses[view.slot];
  if (address == nullptr) {
    return Error(ACLNN_ERR_PARAM_NULLPTR, view.name,
                 " has a null data address; expected device memory, given to aclCreateTensor or "
                 "aclSetTensorAddr");
  }
  const uintptr_t alignment = SizeOf(view.dtype) / (kComplexTypes.Contains(view.dtype) ? 2 : 1);
  if ((reinterpret_cast<uintptr_t>(address) & (alignment - 1)) != 0) {
    return Invalid(view.name, " has the data address ", address, "; expected a multiple of ",
                   alignment, " for dtype ", view.dtype);
  }
  return {};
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
  const auto base_a = reinterpret_cast<uintptr_t>(launch.addresses[a.slot]);
  const auto base_b = reinterpret_cast<uintptr_t>(launch.addresses[b.slot]);
  const Extent in_a = a.Bytes();
  const Extent in_b = b.Bytes();
  return std::max(base_a + in_a.begin, base_b + in_b.begin) <
         std::min(base_a + in_a.end, base_b + in_b.end);
}

bool SameElements(const Launch& launch, const View& a, const View& b) {
  return launch.Address(a) == launch.Address(b) && SizeOf(a.dtype) == SizeOf(b.dtype) &&
         a.shape == b.shape && a.strides == b.strides;
}

bool WritesInPlace(const Launch& launch, const Step& step) {
  for (const View& output : step.outputs) {
    if (output.MayOverlapItself()) return false;
    for (const View& input : step.inputs) {
      if (MayOverlap(launch, input, output) && !SameElements(launch, input, output)) return false;
    }
    for (const View& other : step.outputs) {
      if (&other != &output && MayOverlap(launch, other, output)) return false;
    }
  }
  return true;
}

// Adds `step` to `plan` with its outputs in the temporary, and then the copies from there.
Status AddDetour(const Step& step, Plan& plan, Launch& launch) {
  Step detour = step;
  int64_t used = 0;
  for (View& output : detour.outputs) {
    const int size = SizeOf(output.dtype);
    output = output.Dense();
    output.slot = Launch::kTemporarySlot;
    output.offset = used / size;
    int64_t bytes = 0;
    if (__builtin_mul_overflow(output.shape.Count(), size, &bytes) ||
        __builtin_add_overflow(bytes, used + kTemporaryAlignment, &used)) {
      return Error(ACL_ERROR_RT_MEMORY_ALLOCATION, output.name, " of shape ", output.shape,
                   " overlaps and needs a temporary of 2^63 bytes or more; expected less");
    }
    used -= used % static_cast<int64_t>(kTemporaryAlignment);
  }
  launch.temporary_bytes = std::max<uint64_t>(launch.temporary_bytes, used);
  plan.steps.push_back(detour);
  for (size_t i = 0; i < step.outputs.size(); ++i) {
    plan.Add(Copy{}, {detour.outputs[i]}, {step.outputs[i]});
  }
  return {};
}

Status AvoidOverlap(Launch& launch) {
  const std::vector<Step>& steps = launch.plan->steps;
  const auto in_place = [&](const Step& step) { return WritesInPlace(launch, step); };
  if (std::all_of(steps.begin(), steps.end(), in_place)) return {};

  auto plan = std::make_shared<Plan>(
      Plan{launch.plan->name, {}, launch.plan->workspace_bytes, launch.plan->arguments});
  for (const Step& step : steps) {
    if (in_place(step)) {
      plan->steps.push_back(step);
    } else {
      FOOTHILL_TRY(AddDetour(step, *plan, launch));
    }
  }
  launch.plan = std::move(plan);
  return {};
}

}  // namespace

Status MakeLaunch(std::shared_ptr<const Plan> plan, std::vector<std::byte*> addresses,
                  void* workspace, uint64_t workspace_bytes, Launch* launch) {
  FOOTHILL_TRY(CheckWorkspace(plan->workspace_bytes, workspace, workspace_bytes));
  *launch = {std::move(plan), std::move(addresses), static_cast<std::byte*>(workspace)};
  for (const Step& step : launch->plan->steps) {
    for (const View& view : step.inputs) FOOTHILL_TRY(CheckAddress(*launch, view));
    for (const View& view : step.outputs) FOOTHILL_TRY(CheckAddress(*launch, view));
  }
  return AvoidOverlap(*launch);
}

}  // namespace foothill
