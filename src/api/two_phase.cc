#include "api/two_phase.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "api/descriptors.h"
#include "api/entry.h"
#include "base/float_mode.h"
#include "plan/checks.h"
#include "runtime/executor.h"
#include "runtime/log.h"

namespace foothill {
namespace {

Status Bind(std::span<const Parameter> parameters, std::vector<View>& views,
            std::vector<Executor::Binding>& bindings) {
  views.resize(parameters.size());
  bindings.reserve(parameters.size());
  for (size_t slot = 0; slot < parameters.size(); ++slot) {
    const Parameter& parameter = parameters[slot];
    std::shared_ptr<TensorDescriptor> tensor;
    FOOTHILL_TRY(Handles<TensorDescriptor>::Find(parameter.name, parameter.tensor, &tensor));
    FOOTHILL_TRY(MakeView(parameter, tensor->layout, static_cast<int>(slot), &views[slot]));
    bindings.push_back({parameter.tensor, parameter.access, tensor->data});
  }
  return {};
}

Status MakePlan(const Planner& planner, const Backend& backend, Plan& plan) {
  const DefaultFloatMode mode;
  FOOTHILL_TRY(planner(plan, plan.arguments));
  for (const Step& step : plan.steps) {
    uint64_t bytes = 0;
    FOOTHILL_TRY(backend.GetWorkspaceBytes(step, &bytes));
    plan.workspace_bytes = std::max(plan.workspace_bytes, bytes);
  }
  return {};
}

}  // namespace

aclnnStatus PlanOperator(const char* name, std::span<const Parameter> parameters,
                         uint64_t* workspace_size, aclOpExecutor** executor,
                         const Planner& planner) {
  if (workspace_size != nullptr) *workspace_size = 0;
  if (executor != nullptr) *executor = nullptr;
  return Enter({name, "GetWorkspaceSize"}, [&](Runtime& runtime) {
    for (const Parameter& parameter : parameters) {
      FOOTHILL_TRY(CheckNotNull(parameter.name, parameter.tensor, ACLNN_ERR_PARAM_NULLPTR));
    }
    FOOTHILL_TRY(CheckNotNull("workspaceSize", workspace_size, ACLNN_ERR_PARAM_NULLPTR));
    FOOTHILL_TRY(CheckNotNull("executor", executor, ACLNN_ERR_PARAM_NULLPTR));

    Plan plan;
    plan.name = name;
    std::vector<Executor::Binding> bindings;
    FOOTHILL_TRY(Bind(parameters, plan.arguments, bindings));
    FOOTHILL_TRY(MakePlan(planner, runtime.backend(), plan));

    const uint64_t workspace_bytes = plan.workspace_bytes;
    *executor = static_cast<aclOpExecutor*>(
        Handles<Executor>::Add(std::make_shared<Executor>(std::move(plan), std::move(bindings))));
    *workspace_size = workspace_bytes;
    return Status();
  });
}

aclnnStatus PhaseTwo(const char* name, void* workspace, uint64_t workspace_size,
                     aclOpExecutor* executor, aclrtStream stream) {
  return Enter(name, [&](Runtime& runtime) {
    std::shared_ptr<Executor> found;
    FOOTHILL_TRY(FindArgument("executor", executor, &found));
    if (std::strcmp(found->plan().name, name) != 0) {
      return Invalid("executor was planned by ", found->plan().name,
                     "GetWorkspaceSize; expected one from ", name, "GetWorkspaceSize");
    }
    std::shared_ptr<Stream> target;
    FOOTHILL_TRY(Runtime::GetStream(stream, &target));
    FOOTHILL_TRY(found->Submit(executor, workspace, workspace_size, *target));
    if (IsLogged(ACL_DEBUG)) Log(ACL_DEBUG, "%s on stream %d", name, target->id());
    if (runtime.settings().blocking_launches && !target->Capture()) target->Drain();
    return Status();
  });
}

}  // namespace foothill
