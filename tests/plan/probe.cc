#include "probe.h"

#include "api/operator.h"

extern "C" aclnnStatus aclnnProbeGetWorkspaceSize(const aclTensorList* tensors, int64_t call,
                                                  uint64_t* workspaceSize,
                                                  aclOpExecutor** executor);

namespace foothill::probe {
namespace {

const Planner* current_planner = nullptr;
int64_t calls = 0;

}  // namespace

// Each call has a number of its own, or it would get the plan of an earlier one.
FOOTHILL_OPERATOR(aclnnProbe, InList(tensors, kNumberTypes), Int(call)) {
  return (*current_planner)(plan, tensors);
}

aclnnStatus Run(std::vector<Tensor>& tensors, const Planner& planner) {
  EXPECT_EQ(aclrtSetDevice(0), ACL_SUCCESS) << aclGetRecentErrMsg();
  std::vector<void*> memory(tensors.size());
  std::vector<aclTensor*> handles;
  for (size_t i = 0; i < tensors.size(); ++i) {
    const auto& [dtype, shape, bytes] = tensors[i];
    EXPECT_EQ(aclrtMalloc(&memory[i], bytes.size() + 1, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
    EXPECT_EQ(
        aclrtMemcpy(memory[i], bytes.size(), bytes.data(), bytes.size(), ACL_MEMCPY_HOST_TO_DEVICE),
        ACL_SUCCESS);
    handles.push_back(aclCreateTensor(shape.sizes.data(), shape.rank,
                                      static_cast<aclDataType>(dtype), nullptr, 0, ACL_FORMAT_ND,
                                      shape.sizes.data(), shape.rank, memory[i]));
  }
  const aclTensorList* const list = aclCreateTensorList(handles.data(), handles.size());
  uint64_t workspace_bytes = 0;
  aclOpExecutor* executor = nullptr;
  current_planner = &planner;
  const aclnnStatus planned =
      aclnnProbeGetWorkspaceSize(list, ++calls, &workspace_bytes, &executor);
  current_planner = nullptr;
  if (planned == ACL_SUCCESS) {
    EXPECT_EQ(aclnnProbe(nullptr, workspace_bytes, executor, nullptr), ACL_SUCCESS)
        << aclGetRecentErrMsg();
    EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS) << aclGetRecentErrMsg();
  }
  EXPECT_EQ(aclDestroyTensorList(list), ACL_SUCCESS);
  for (size_t i = 0; i < tensors.size(); ++i) {
    std::vector<std::byte>& bytes = tensors[i].bytes;
    EXPECT_EQ(
        aclrtMemcpy(bytes.data(), bytes.size(), memory[i], bytes.size(), ACL_MEMCPY_DEVICE_TO_HOST),
        ACL_SUCCESS);
    EXPECT_EQ(aclrtFree(memory[i]), ACL_SUCCESS);
  }
  return planned;
}

}  // namespace foothill::probe
