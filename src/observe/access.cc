#include "observe/access.h"

#include <variant>

#include "runtime/stream.h"

namespace foothill::observe {
namespace {

using Role = Access::Role;

uintptr_t Address(const void* address) { return reinterpret_cast<uintptr_t>(address); }

std::vector<Access> AccessesOf(const Launch& launch) {
  const Plan& plan = *launch.plan;
  std::vector<Access> accesses;
  accesses.reserve(plan.arguments.size() + 1);
  const auto add = [&](const View& view, bool writes, bool indexed) {
    if (!plan.TouchesArgument(view)) return;
    const uintptr_t pointer = Address(launch.addresses[view.slot]);
    accesses.push_back({Role::kTensor, view.name, writes, pointer, Footprint::OfView(pointer, view),
                        plan.arguments[view.slot], indexed});
  };
  for (const Step& step : plan.steps) {
    const Traits traits = step.traits();
    for (const View& view : step.inputs) {
      add(view, false, traits.reads_part && &view == step.inputs.data());
    }
    for (const View& view : step.outputs) {
      add(view, true, traits.writes_part && &view == step.outputs.data());
    }
  }
  if (plan.workspace_bytes > 0) {
    const uintptr_t pointer = Address(launch.workspace);
    accesses.push_back(
        {Role::kWorkspace, "workspace", true, pointer, {pointer, plan.workspace_bytes}, {}});
  }
  return accesses;
}

Access OfRows(const char* name, bool writes, const void* address, size_t bytes, size_t rows = 1,
              size_t pitch = 0) {
  const uintptr_t pointer = Address(address);
  return {Role::kCopy, name, writes, pointer, Footprint::OfRows(pointer, bytes, rows, pitch), {}};
}

}  // namespace

std::vector<Access> AccessesOf(const Command& command) {
  if (const auto* launch = std::get_if<Launch>(&command)) return AccessesOf(*launch);
  if (const auto* fill = std::get_if<FillBytes>(&command)) {
    return {OfRows("devPtr", true, fill->to, fill->count)};
  }
  const auto* copy = std::get_if<CopyBytes>(&command);
  if (copy == nullptr) return {};
  const Access target = OfRows("dst", true, copy->to, copy->count, copy->rows, copy->to_pitch);
  if (copy->snapshot) return {target};
  return {OfRows("src", false, copy->from, copy->count, copy->rows, copy->from_pitch), target};
}

Actor Actor::Of(const Origin& origin) {
  Actor actor{CurrentSite()};
  if (origin.captured_at != nullptr) actor = {origin.captured_at, actor.site};
  if (origin.stream != nullptr) {
    actor.stream = origin.stream->id();
    actor.device = origin.stream->device();
    actor.null_stream = origin.stream->leader() == nullptr;
  }
  return actor;
}

}  // namespace foothill::observe
