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
#include "plan/outputs.h"
#include "runtime/bounds.h"
#include "runtime/executor.h"
#include "runtime/log.h"

namespace foothill {
namespace {

using Bindings = std::vector<Executor::Binding>;

Status BindTensor(const Parameter& parameter, const aclTensor* handle, std::vector<View>& views,
                  Bindings& bindings) {
  if (handle == nullptr) {
    views.push_back({parameter.name, View::kNoSlot, DType::kFloat, 0, Shape::Of({0}), {}});
    bindings.push_back({nullptr, parameter.access, nullptr});
    return {};
  }
  std::shared_ptr<TensorDescriptor> tensor;
  FOOTHILL_TRY(Handles<TensorDescriptor>::Find(parameter.name, handle, &tensor));
  bindings.push_back({handle, parameter.access, tensor->data, parameter.usage});
  const auto slot = static_cast<int>(views.size());
  if (parameter.adapt == nullptr) {
    return MakeView(parameter, tensor->layout, slot, &views.emplace_back());
  }
  TensorLayout layout = tensor->layout;
  FOOTHILL_TRY(parameter.adapt(parameter.name, tensor->data, layout));
  if (tensor->layout.format == ACL_FORMAT_FRACTAL_NZ) bindings.back().usage = Usage::kConverted;
  return MakeView(parameter, layout, slot, &views.emplace_back());
}

Status BindParameter(const Parameter& parameter, std::vector<View>& views, Bindings& bindings) {
  if (!parameter.is_list) return BindTensor(parameter, parameter.tensor, views, bindings);
  if (parameter.list == nullptr) return {};
  std::shared_ptr<TensorListDescriptor> list;
  FOOTHILL_TRY(Handles<TensorListDescriptor>::Find(parameter.name, parameter.list, &list));
  for (const aclTensor* item : list->values) {
    FOOTHILL_TRY(CheckNotNull(parameter.name, item, ACLNN_ERR_PARAM_NULLPTR));
    FOOTHILL_TRY(BindTensor(parameter, item, views, bindings));
  }
  return {};
}

void ListOutputs(const Bindings& bindings, Plan& plan) {
  const auto is_output = [](const Executor::Binding& its) { return its.access != Access::kRead; };
  const auto count = std::count_if(bindings.begin(), bindings.end(), is_output);
  if (count < 2) return;
  plan.written.reserve(count);
  for (int slot = 0; slot < std::ssize(bindings); ++slot) {
    if (!is_output(bindings[slot])) continue;
    const Extent bytes = plan.arguments[slot].Bytes();
    if (bytes.begin != bytes.end) plan.written.push_back({slot, bytes});
  }
}

Status MakePlan(std::span<const Parameter> parameters, const Planner& planner,
                const Backend& backend, Plan& plan, Bindings& bindings) {
  plan.arguments.reserve(parameters.size());
  bindings.reserve(parameters.size());
  // Neither array is cleared, which would take a small call longer than all its checks.
  std::array<size_t, kMaxParameters + 1> firsts;
  firsts[0] = 0;
  for (size_t i = 0; i < parameters.size(); ++i) {
    FOOTHILL_TRY(BindParameter(parameters[i], plan.arguments, bindings));
    firsts[i + 1] = plan.arguments.size();
    if (parameters[i].is_list) plan.list_names.push_back(parameters[i].name);
  }
  std::array<Argument, kMaxParameters> arguments;
  for (size_t i = 0; i < parameters.size(); ++i) {
    arguments[i] = {plan.arguments.data() + firsts[i], firsts[i + 1] - firsts[i]};
  }

  const DefaultFloatMode mode;
  FOOTHILL_TRY(planner(plan, std::span(arguments).first(parameters.size())));
  ListOutputs(bindings, plan);
  FOOTHILL_TRY(CheckDisjointOutputs(plan, [&](int slot) { return bindings[slot].address; }));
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
      if (parameter.optional) continue;
      const void* handle =
          parameter.is_list ? static_cast<const void*>(parameter.list) : parameter.tensor;
      FOOTHILL_TRY(CheckNotNull(parameter.name, handle, ACLNN_ERR_PARAM_NULLPTR));
    }
    FOOTHILL_TRY(CheckNotNull("workspaceSize", workspace_size, ACLNN_ERR_PARAM_NULLPTR));
    FOOTHILL_TRY(CheckNotNull("executor", executor, ACLNN_ERR_PARAM_NULLPTR));

    Plan plan;
    plan.name = name;
    Bindings bindings;
    FOOTHILL_TRY(MakePlan(parameters, planner, runtime.backend(), plan, bindings));

    const uint64_t workspace_bytes = plan.workspace_bytes;
    *executor = static_cast<aclOpExecutor*>(
        Handles<Executor>::Add(std::make_shared<Executor>(std::move(plan), std::move(bindings))));
    *workspace_size = workspace_bytes;
    return Status();
  });
}

bool LeavesItsAllocation(const void* data, const View& view) {
  Runtime* runtime = nullptr;
  return data != nullptr && !view.Empty() && Runtime::Get(kStartup, &runtime).ok() &&
         !CheckOperand(*runtime, view.name, data, AddressRange::Of(data, view), false).ok();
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
    FOOTHILL_TRY(runtime.GetStream(stream, &target));
    FOOTHILL_TRY(found->Submit(runtime, executor, workspace, workspace_size, *target));
    if (IsLogged(ACL_DEBUG)) Log(ACL_DEBUG, "%s on stream %d", name, target->id());
    return runtime.settings().blocking_launches ? target->EndBlockingLaunch() : Status();
  });
}

}  // namespace foothill
