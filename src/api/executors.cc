// Repeatable executors, and the rebinding of addresses.
#include <memory>

#include "aclnn/acl_meta.h"
#include "api/descriptors.h"
#include "api/entry.h"
#include "plan/checks.h"
#include "runtime/executor.h"

using namespace foothill;

namespace {

using Group = Executor::Group;

Status Rebind(aclOpExecutor* handle, Group group, size_t index, const aclTensor* tensor,
              void* address) {
  std::shared_ptr<Executor> executor;
  FOOTHILL_TRY(FindArgument("executor", handle, &executor));
  FOOTHILL_TRY(CheckNotNull("tensor", tensor, ACLNN_ERR_PARAM_NULLPTR));
  FOOTHILL_TRY(executor->Rebind(tensor, group, index, address));
  // It is only compared here, but a device writes the address into it.
  if (Observed() && !Handles<TensorDescriptor>::Get(tensor)) {
    Observe(&Observer::UsedStale, HandleKind::kTensor, "tensor", tensor);
  }
  return {};
}

aclnnStatus SetAddress(Call call, Group group, aclOpExecutor* executor, size_t index,
                       const aclTensor* tensor, void* address) {
  return Enter(call, [&] { return Rebind(executor, group, index, tensor, address); });
}

}  // namespace

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return Enter(__func__, [&] {
    std::shared_ptr<Executor> found;
    FOOTHILL_TRY(FindArgument("executor", executor, &found));
    found->MakeRepeatable();
    return Status();
  });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return Destroy<Executor>(__func__, "executor", executor);
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return SetAddress(__func__, Group::kAll, executor, index, tensor, addr);
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                  void* addr) {
  return SetAddress(__func__, Group::kInputs, executor, index, tensor, addr);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                   void* addr) {
  return SetAddress(__func__, Group::kOutputs, executor, index, tensor, addr);
}

aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                    aclTensorList* tensors, void* addr) {
  return Enter(__func__, [&] {
    std::shared_ptr<TensorListDescriptor> list;
    FOOTHILL_TRY(FindArgument("tensors", tensors, &list));
    if (relativeIndex >= list->values.size()) {
      return Invalid("relativeIndex is ", relativeIndex, "; expected less than the list's size, ",
                     list->values.size());
    }
    return Rebind(executor, Group::kAll, irIndex + relativeIndex, list->values[relativeIndex],
                  addr);
  });
}

aclnnStatus AclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return aclSetTensorAddr(executor, index, tensor, addr);
}

aclnnStatus AclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                  void* addr) {
  return aclSetInputTensorAddr(executor, index, tensor, addr);
}

aclnnStatus AclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                   void* addr) {
  return aclSetOutputTensorAddr(executor, index, tensor, addr);
}
