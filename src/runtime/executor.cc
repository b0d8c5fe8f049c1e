#include "runtime/executor.h"

#include <algorithm>
#include <utility>

#include "plan/checks.h"
#include "plan/launch.h"
#include "runtime/bounds.h"

namespace foothill {
namespace {

bool IsIn(Executor::Group group, Access access) {
  if (group == Executor::Group::kInputs) return access != Access::kWrite;
  return group == Executor::Group::kAll || access != Access::kRead;
}

}  // namespace

void Executor::MakeRepeatable() {
  const std::lock_guard lock(mutex_);
  repeatable_ = true;
}

Status Executor::Rebind(const aclTensor* tensor, Group group, size_t index, void* address) {
  const std::lock_guard lock(mutex_);
  const auto uses = std::count_if(bindings_.begin(), bindings_.end(),
                                  [&](const Binding& binding) { return binding.tensor == tensor; });
  if (uses == 0) {
    return Invalid("tensor is ", static_cast<const void*>(tensor), "; expected one that ",
                   plan_->name, "GetWorkspaceSize was given for this executor");
  }
  size_t place = 0;
  for (Binding& binding : bindings_) {
    const bool indexed = IsIn(group, binding.access) && place++ == index;
    if (binding.tensor == tensor && (uses == 1 || indexed)) {
      binding.address = static_cast<std::byte*>(address);
      return {};
    }
  }
  return Invalid("index is ", index, "; expected the place of one of the ", uses, " parameters of ",
                 plan_->name, " that the tensor was given for");
}

Status Executor::Submit(Runtime& runtime, const aclOpExecutor* handle, void* workspace,
                        uint64_t workspace_bytes, Stream& stream, std::shared_ptr<int64_t> count) {
  const std::lock_guard lock(mutex_);
  // Another thread found the handle at the same time, and was quicker.
  if (spent_) return Handles<Executor>::Explain("executor", handle);

  if (const uint64_t asked = plan_->AskedWorkspaceBytes();
      asked > 0 && (workspace == nullptr || workspace_bytes < asked)) {
    Observe(&Observer::LacksWorkspace, asked, workspace, workspace_bytes);
  }
  std::vector<std::byte*> addresses;
  addresses.reserve(bindings_.size());
  for (const Binding& binding : bindings_) addresses.push_back(binding.address);
  Command command;
  FOOTHILL_TRY(MakeLaunch(plan_, std::move(addresses), workspace, workspace_bytes,
                          &std::get<Launch>(command)));
  std::get<Launch>(command).count = std::move(count);
  if (Observed()) FOOTHILL_TRY(CheckSubmission({command, {&stream}}));
  FOOTHILL_TRY(CheckOperands(runtime, workspace));
  FOOTHILL_TRY(stream.Submit(std::move(command)));
  spent_ = !repeatable_;
  if (spent_) Handles<Executor>::Take(handle);
  return {};
}

Status Executor::CheckOperands(Runtime& runtime, const void* workspace) const {
  ConvertedWeights& converted = runtime.addresses().converted_weights;
  AddressRange known = {};  // a client with a pool has many tensors in one allocation
  for (size_t slot = 0; slot < bindings_.size(); ++slot) {
    const auto& [tensor, access, address, usage, bytes] = bindings_[slot];
    const View& view = plan_->arguments[slot];
    // A null address has been refused, unless no step uses the tensor.
    if (address == nullptr || bytes.begin == bytes.end) continue;
    const AddressRange range = AddressRange::Of(address, bytes);
    if (!known.Contains(range) || !known.Contains(AddressRange::Of(address, 1))) {
      FOOTHILL_TRY(
          CheckOperand(runtime, view.name, address, range, usage == Usage::kMayOverrun, &known));
    }
    if (usage == Usage::kConverted) {
      if (converted.Has(range)) continue;
      return Invalid(view.name,
                     " has format FRACTAL_NZ, but holds no result of aclnnTransMatmulWeight in "
                     "device memory; expected one, or a plain weight in ACL_FORMAT_ND, since data "
                     "that is tiled elsewhere is not supported");
    }
    if (usage == Usage::kConvert) {
      // The program reuses its own memory unseen.
      if (runtime.addresses().blocks.FindBounds(range.begin)) converted.Add(range);
    } else if (access != Access::kRead) {
      converted.Forget(range);
    }
  }
  if (plan_->workspace_bytes == 0) return {};
  return CheckOperand(runtime, "workspace", workspace,
                      AddressRange::Of(workspace, plan_->workspace_bytes), false);
}

}  // namespace foothill
