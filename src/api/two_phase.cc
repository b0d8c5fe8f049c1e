#include "api/two_phase.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "api/descriptors.h"
#include "api/entry.h"
#include "api/plan_cache.h"
#include "api/scalars.h"
#include "api/traced_values.h"
#include "base/float_mode.h"
#include "plan/checks.h"
#include "plan/entry_names.h"
#include "plan/outputs.h"
#include "runtime/bounds.h"
#include "runtime/executor.h"
#include "runtime/log.h"

namespace foothill {
namespace {

using Bindings = std::vector<Executor::Binding>;
using Kind = Parameter::Kind;

constexpr uint64_t kStrictWorkspaceBytes = 4096;

Status BindTensor(const Parameter& parameter, const void* pointer, std::vector<View>& views,
                  Bindings& bindings) {
  const auto* handle = static_cast<const aclTensor*>(pointer);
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

Status BindList(const Parameter& parameter, const void* handle, Plan& plan, Bindings& bindings) {
  if (handle == nullptr) return {};
  std::shared_ptr<TensorListDescriptor> list;
  FOOTHILL_TRY(Handles<TensorListDescriptor>::Find(parameter.name, handle, &list));
  plan.arguments.reserve(plan.arguments.capacity() + list->values.size());
  bindings.reserve(plan.arguments.capacity());
  Parameter entry = parameter;
  auto name = EntryNames(parameter.name, list->values.size()).begin();
  for (const aclTensor* item : list->values) {
    entry.name = name++->c_str();
    FOOTHILL_TRY(CheckNotNull(entry.name, item, ACLNN_ERR_PARAM_NULLPTR));
    FOOTHILL_TRY(BindTensor(entry, item, plan.arguments, bindings));
  }
  return {};
}

// Keeps the arrays that the arguments point into.
using HeldArrays = std::vector<std::shared_ptr<const void>>;

template <class Descriptor, class Element>
Status ReadArray(const char* name, const void* handle, HeldArrays& arrays,
                 ArrayArgument<Element>* argument) {
  std::construct_at(argument);
  if (handle == nullptr) return {};
  std::shared_ptr<Descriptor> array;
  FOOTHILL_TRY(Handles<Descriptor>::Find(name, handle, &array));
  *argument = {{array->values}, name};
  arrays.push_back(std::move(array));
  return {};
}

Status ReadScalarList(const Parameter& parameter, const void* handle, HeldArrays& arrays,
                      ScalarList* argument) {
  const char* const name = parameter.name;
  ArrayArgument<const aclScalar*> handles;
  FOOTHILL_TRY(ReadArray<ScalarListDescriptor>(name, handle, arrays, &handles));
  auto scalars = std::make_shared<std::vector<ScalarArgument>>(handles.size());
  const std::span<const std::string> names = EntryNames(name, handles.size());
  for (size_t i = 0; i < handles.size(); ++i) {
    (*scalars)[i].name = names[i].c_str();
    FOOTHILL_TRY(ReadScalar(parameter, handles[i], &(*scalars)[i]));
  }
  std::construct_at(argument, ScalarList{{*scalars}, handles.name});
  arrays.push_back(std::move(scalars));
  return {};
}

Status ReadArgument(const Parameter& parameter, Word word, Plan& plan, Bindings& bindings,
                    HeldArrays& arrays, Argument* argument) {
  const char* const name = parameter.name;
  switch (parameter.kind) {
    case Kind::kTensor:
      argument->slots = {plan.arguments.size(), 1};
      return BindTensor(parameter, word.pointer, plan.arguments, bindings);
    case Kind::kTensorList: {
      const size_t first = plan.arguments.size();
      FOOTHILL_TRY(BindList(parameter, word.pointer, plan, bindings));
      argument->slots = {first, plan.arguments.size() - first};
      return {};
    }
    case Kind::kScalar:
      std::construct_at(&argument->scalar);
      if (word.pointer == nullptr) return {};
      argument->scalar.name = name;
      return ReadScalar(parameter, static_cast<const aclScalar*>(word.pointer), &argument->scalar);
    case Kind::kScalarList:
      return ReadScalarList(parameter, word.pointer, arrays, &argument->scalars);
    case Kind::kIntArray:
      return ReadArray<IntArrayDescriptor>(name, word.pointer, arrays, &argument->integers);
    case Kind::kFloatArray:
      return ReadArray<FloatArrayDescriptor>(name, word.pointer, arrays, &argument->reals);
    case Kind::kBoolArray:
      return ReadArray<BoolArrayDescriptor>(name, word.pointer, arrays, &argument->flags);
    case Kind::kInteger:
      argument->word = word;
      if (word.integer >= parameter.low && word.integer <= parameter.high) return {};
      return Invalid(name, " is ", word.integer, "; expected a value in the range ", parameter.low,
                     "..", parameter.high);
    case Kind::kUnsupported:
      if (word.integer != 0) {
        return Invalid(name, " is set; expected null or 0, since there is no support for ",
                       parameter.feature);
      }
      return parameter.Has(kKeepsSlot) ? BindTensor(parameter, nullptr, plan.arguments, bindings)
                                       : Status();
    default:
      argument->word = word;
      return {};
  }
}

void ListOutputs(const Bindings& bindings, Plan& plan) {
  const auto is_output = [](const Executor::Binding& its) { return its.access != Access::kRead; };
  const auto count = std::count_if(bindings.begin(), bindings.end(), is_output);
  if (count < 2) return;
  plan.written.reserve(count);
  for (int slot = 0; slot < std::ssize(bindings); ++slot) {
    if (!is_output(bindings[slot])) continue;
    const Extent bytes = bindings[slot].bytes;
    if (bytes.begin != bytes.end) plan.written.push_back({slot, bytes});
  }
}

Status MakePlan(const OperatorDef& def, const Word* words, const Runtime& runtime, Plan& plan,
                Bindings& bindings) {
  const size_t count = def.parameters.size();
  // A View is large, so the others get no room.
  const auto tensors =
      std::count_if(def.parameters.begin(), def.parameters.end(),
                    [](const Parameter& its) { return its.kind <= Kind::kTensorList; });
  plan.arguments.reserve(tensors);
  bindings.reserve(tensors);
  HeldArrays arrays;
  std::array<Argument, kMaxParameters> arguments;
  const DefaultFloatMode mode;
  for (size_t i = 0; i < count; ++i) {
    const Word word = IsSkipped(def, words, i) ? Word{nullptr} : words[i];
    FOOTHILL_TRY(ReadArgument(def.parameters[i], word, plan, bindings, arrays, &arguments[i]));
  }

  PlanBuilder builder(plan);
  FOOTHILL_TRY(def.planner(builder, arguments.data()));
  for (size_t slot = 0; slot < bindings.size(); ++slot)
    bindings[slot].bytes = plan.arguments[slot].Bytes();
  ListOutputs(bindings, plan);
  const Settings& settings = runtime.settings();
  if (!settings.trace.empty())
    plan.traced_values = DescribeValues(def.parameters, arguments.data());
  FOOTHILL_TRY(builder.Finish(runtime.backend(), {.forces_lowering = settings.forces_lowering,
                                                  .validates = settings.check.any()}));
  // ggml never waits for TransMatmulWeight, so it has no safe time to free a workspace.
  const auto converts = [](const Executor::Binding& its) { return its.usage == Usage::kConvert; };
  if (settings.check.Has(Mistake::kWorkspace) && plan.workspace_bytes == 0 &&
      std::ranges::none_of(bindings, converts)) {
    plan.unused_workspace_bytes = kStrictWorkspaceBytes;
  }
  return {};
}

// Launches, waits for the count, and writes it into the descriptors of the counted outputs.
Status LaunchAndResize(Runtime& runtime, Executor& executor, const aclOpExecutor* handle,
                       void* workspace, uint64_t workspace_size, Stream& stream) {
  if (stream.Capture()) {
    return Error(ACL_ERROR_RT_PARAM_INVALID, "stream ", stream.id(),
                 " is being captured; expected one that runs its work, since the shape of the "
                 "result depends on the data");
  }
  const auto count = std::make_shared<int64_t>(0);
  FOOTHILL_TRY(executor.Submit(runtime, handle, workspace, workspace_size, stream, count));
  FOOTHILL_TRY(stream.Synchronize());
  for (const auto [slot, axis] : executor.plan().counted_outputs) {
    const auto tensor = Handles<TensorDescriptor>::Get(executor.TensorOf(slot));
    if (!tensor) continue;
    tensor->layout.sizes[axis] = *count;
    if (axis > 0) tensor->layout.has_strides = false;
  }
  return {};
}

}  // namespace

aclnnStatus PlanOperator(const OperatorDef& def, const Word* words, uint64_t* workspace_size,
                         aclOpExecutor** executor) {
  if (workspace_size != nullptr) *workspace_size = 0;
  if (executor != nullptr) *executor = nullptr;
  return Enter({def.name, "GetWorkspaceSize"}, [&](Runtime& runtime) {
    for (size_t i = 0; i < def.parameters.size(); ++i) {
      const Parameter& parameter = def.parameters[i];
      if (parameter.kind > Kind::kText || parameter.Has(kOptional) || IsSkipped(def, words, i))
        continue;
      FOOTHILL_TRY(CheckNotNull(parameter.name, words[i].pointer, ACLNN_ERR_PARAM_NULLPTR));
    }
    FOOTHILL_TRY(CheckNotNull("workspaceSize", workspace_size, ACLNN_ERR_PARAM_NULLPTR));
    FOOTHILL_TRY(CheckNotNull("executor", executor, ACLNN_ERR_PARAM_NULLPTR));

    const Signature signature(def, words);
    std::shared_ptr<const PlannedCall> call = FindPlannedCall(signature);
    if (!call) {
      const auto made = std::make_shared<PlannedCall>();
      made->plan.name = def.name;
      FOOTHILL_TRY(MakePlan(def, words, runtime, made->plan, made->bindings));
      KeepPlannedCall(signature, made);
      call = made;
    }
    Bindings bindings = call->bindings;
    if (signature.complete()) signature.Bind(bindings);
    const Plan& plan = call->plan;
    FOOTHILL_TRY(CheckDisjointOutputs(plan, [&](int slot) { return bindings[slot].address; }));

    const uint64_t workspace_bytes = plan.AskedWorkspaceBytes();
    *executor = static_cast<aclOpExecutor*>(Handles<Executor>::Add(std::make_shared<Executor>(
        std::shared_ptr<const Plan>(std::move(call), &plan), std::move(bindings))));
    *workspace_size = workspace_bytes;
    return Status();
  });
}

bool LeavesItsAllocation(const void* data, const View& view) {
  Runtime* runtime = nullptr;
  return data != nullptr && !view.Empty() && Runtime::Get(kStartup, &runtime).ok() &&
         !CheckOperand(*runtime, view.name, data, AddressRange::Of(data, view), false).ok();
}

aclnnStatus LaunchOperator(const OperatorDef& def, void* workspace, uint64_t workspace_size,
                           aclOpExecutor* executor, aclrtStream stream) {
  const char* const name = def.name;
  return Enter(name, [&](Runtime& runtime) {
    std::shared_ptr<Executor> found;
    FOOTHILL_TRY(FindArgument("executor", executor, &found));
    if (found->plan().name != name) {
      return Invalid("executor was planned by ", found->plan().name,
                     "GetWorkspaceSize; expected one from ", name, "GetWorkspaceSize");
    }
    std::shared_ptr<Stream> target;
    FOOTHILL_TRY(runtime.GetStream(stream, &target));
    FOOTHILL_TRY(
        !found->plan().counted_outputs.empty()
            ? LaunchAndResize(runtime, *found, executor, workspace, workspace_size, *target)
            : found->Submit(runtime, executor, workspace, workspace_size, *target));
    if (IsLogged(ACL_DEBUG)) Log(ACL_DEBUG, "%s on stream %d", name, target->id());
    return runtime.settings().blocking_launches ? target->EndBlockingLaunch() : Status();
  });
}

}  // namespace foothill
