#include "observe/access.h"

#include <variant>

#include "runtime/stream.h"

namespace foothill::observe {
namespace {

using Role = Access::Role;

uintptr_t Address(const void* address) { return reinterpret_cast<uintptr_t>(address); }

void AddAccesses(const Launch& launch, std::vector<Access>& accesses) {
  const Plan& plan = *launch.plan;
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
  if (const uint64_t bytes = plan.AskedWorkspaceBytes(); bytes > 0) {
    const uintptr_t pointer = Address(launch.workspace);
    const Role role = plan.workspace_bytes > 0 ? Role::kWorkspace : Role::kUnusedWorkspace;
    accesses.push_back({role, "workspace", true, pointer, {pointer, bytes}, {}});
  }
}

void AddAccesses(const CollectiveCall& call, std::vector<Access>& accesses) {
  using Use = CollectiveCall::Operand::Use;
  for (const auto& [name, pointer, range, use] : call.operands) {
    accesses.push_back({use == Use::kMoved ? Role::kMessage : Role::kTensor,
                        name,
                        use == Use::kWritten,
                        Address(pointer),
                        {range.begin, range.size()},
                        {}});
  }
}

Access OfRows(const char* name, bool writes, const void* address, size_t bytes, size_t rows = 1,
              size_t pitch = 0) {
  const uintptr_t pointer = Address(address);
  return {Role::kCopy, name, writes, pointer, Footprint::OfRows(pointer, bytes, rows, pitch), {}};
}

}  // namespace

// ggml's workspace lies on operands that are still in use.
bool Access::ConflictsWith(const Access& other) const {
  if (role == Role::kUnusedWorkspace || other.role == Role::kUnusedWorkspace) {
    return IsWorkspace() && other.IsWorkspace();
  }
  return (writes || other.writes) && !(indexed && other.indexed);
}

void ListAccesses(const Command& command, std::vector<Access>& accesses) {
  accesses.clear();
  if (const auto* launch = std::get_if<Launch>(&command)) {
    AddAccesses(*launch, accesses);
  } else if (const auto* collective = std::get_if<Collective>(&command)) {
    AddAccesses(*collective->call, accesses);
  } else if (const auto* fill = std::get_if<FillBytes>(&command)) {
    accesses.push_back(OfRows("devPtr", true, fill->to, fill->count));
  } else if (const auto* copy = std::get_if<CopyBytes>(&command)) {
    if (!copy->snapshot) {
      accesses.push_back(
          OfRows("src", false, copy->from, copy->count, copy->rows, copy->from_pitch));
    }
    accesses.push_back(OfRows("dst", true, copy->to, copy->count, copy->rows, copy->to_pitch));
  }
}

bool DeclaresDevice(aclrtMemcpyKind kind, const Access& side) {
  return kind == ACL_MEMCPY_DEVICE_TO_DEVICE ||
         kind == (side.writes ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST);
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
