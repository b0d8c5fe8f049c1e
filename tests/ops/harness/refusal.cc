#include "harness/refusal.h"

#include "foothill/foothill.h"

namespace foothill::test {
namespace {

void CheckRefused(const Case& c, aclnnStatus status, aclnnStatus code, const char* suffix,
                  const std::string& word) {
  const std::string message = RecentError();
  const std::string call = c.row->op + std::string(suffix);
  if (code == kNullOrInvalid) {
    code = status == ACLNN_ERR_PARAM_INVALID ? status : ACLNN_ERR_PARAM_NULLPTR;
  }
  if (status == code && HasWord(message, call) && HasWord(message, word)) return;
  Fail(c, "got " + std::to_string(status) + " and \"" + message + "\"; expected " +
              std::to_string(code) + " and a message with " + call + " and " + word);
}

void RefusedInPhaseOne(const Case& c, const Addresses& buffers, aclnnStatus code,
                       const std::string& word, bool gives_size = true,
                       bool gives_executor = true) {
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  const Descriptors descriptors(c, buffers);
  const aclnnStatus status = descriptors.PhaseOne(gives_size ? &workspace_size : nullptr,
                                                  gives_executor ? &executor : nullptr);
  CheckRefused(c, status, code, "GetWorkspaceSize", word);
  if (executor != nullptr) Fail(c, "a refused call handed out an executor");
}

}  // namespace

void Refusals::Expect(const std::string& word, const std::function<void(Case&)>& spoil,
                      aclnnStatus code) const {
  Case c = {.row = valid_.row, .arguments = valid_.arguments, .seed = valid_.seed};
  spoil(c);
  for (Argument& a : c.arguments) {
    if (a.IsTensor() && a.strides.size() != a.shape.size()) a.Reshape(a.shape);
  }
  RefusedInPhaseOne(c, memory_.addresses(), code, word);
}

void Refusals::ExpectNullResults(const std::function<void(Case&)>& spoil) const {
  Case c = valid_;
  spoil(c);
  RefusedInPhaseOne(c, memory_.addresses(), ACLNN_ERR_PARAM_NULLPTR, "workspaceSize", false, true);
  RefusedInPhaseOne(c, memory_.addresses(), ACLNN_ERR_PARAM_NULLPTR, "executor", true, false);
}

bool Refusals::ExpectBadWorkspace(bool null) const {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  Must(Descriptors(valid_, memory_.addresses()).PhaseOne(&size, &executor));
  if (size == 0) {
    Must(aclDestroyAclOpExecutor(executor));
    return false;
  }
  const DeviceBuffer workspace(static_cast<int64_t>(size));
  const aclnnStatus status = valid_.row->phase_two(
      null ? nullptr : workspace.data(), null ? size : size - 1, executor, SharedStream());
  CheckRefused(valid_, status, null ? ACLNN_ERR_PARAM_NULLPTR : ACLNN_ERR_PARAM_INVALID, "",
               null ? "workspace" : "workspaceSize");
  uint64_t reports = 0;  // Strict mode makes one.
  Must(foothillTakeReports("workspace", &reports));
  Must(aclrtSynchronizeStream(SharedStream()));
  if (!workspace.IsPoison(0, workspace.size())) Fail(valid_, "a refused call wrote its workspace");
  return true;
}

}  // namespace foothill::test
