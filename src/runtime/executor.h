#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "aclnn/acl_meta.h"
#include "base/status.h"
#include "plan/parameter.h"
#include "plan/plan.h"
#include "runtime/handles.h"
#include "runtime/runtime.h"
#include "runtime/stream.h"

namespace foothill {

// A plan, and an address for each of its slots.
class Executor {
 public:
  static constexpr HandleKind kKind = HandleKind::kExecutor;

  struct Binding {
    const aclTensor* tensor;  // it may have been destroyed
    Access access;
    std::byte* address;
    Usage usage = Usage::kPlain;
    Extent bytes = {};  // of its view
  };

  // The parameters that an index counts.
  enum class Group { kAll, kInputs, kOutputs };

  Executor(std::shared_ptr<const Plan> plan, std::vector<Binding> bindings)
      : plan_(std::move(plan)), bindings_(std::move(bindings)) {}

  const Plan& plan() const { return *plan_; }
  const aclTensor* TensorOf(int slot) const { return bindings_[slot].tensor; }

  void MakeRepeatable();

  // `index` counts only if the tensor is bound to several slots.
  Status Rebind(const aclTensor* tensor, Group group, size_t index, void* address);

  // Launches with the addresses as they are now. Success uses up an executor that is not
  // repeatable, and removes `handle`, which is its own. A failure changes nothing. `count` becomes
  // the launch's.
  Status Submit(Runtime& runtime, const aclOpExecutor* handle, void* workspace,
                uint64_t workspace_bytes, Stream& stream, std::shared_ptr<int64_t> count = nullptr);

 private:
  Status CheckOperands(Runtime& runtime, const void* workspace) const;

  const std::shared_ptr<const Plan> plan_;
  std::mutex mutex_;
  std::vector<Binding> bindings_;  // by slot
  bool repeatable_ = false;
  bool spent_ = false;
};

}  // namespace foothill
