#include "plan/validate.h"

#include <variant>
#include <vector>

#include "plan/outputs.h"
#include "plan/temporaries.h"

namespace foothill {
namespace {

template <class... Parts>
Status Fault(const Parts&... parts) {
  return Error(ACL_ERROR_INTERNAL_ERROR, "the plan ", parts..., ", which is a fault in Foothill");
}

bool Contains(const Extent& outer, const Extent& inner) {
  return outer.begin <= inner.begin && inner.end <= outer.end;
}

}  // namespace

Status Validate(const Step& step) {
  const Operands operands = {step.inputs, step.outputs};
  if (!std::visit([&](const auto& kind) { return Fits(operands, kind); }, step.kind)) {
    return Fault("has a step for ", step.outputs[0].name, " whose operands do not suit its kind");
  }
  for (const View& output : step.outputs) {
    if (!output.Empty() && !CheckDistinctElements(output).ok())
      return Fault("writes an element of ", output.name, " twice in one step");
  }
  return {};
}

Status Validate(const Plan& plan, std::span<const Extent> temporaries) {
  std::vector<bool> written(temporaries.size());
  const auto check = [&](const View& view, bool writes) {
    if (view.Empty()) return Status();
    if (view.slot != View::kTemporarySlot) {
      const bool inside =
          plan.TouchesArgument(view) && Contains(plan.arguments[view.slot].Bytes(), view.Bytes());
      return inside ? Status() : Fault("reaches outside ", view.name);
    }
    const size_t number = temporaries.empty() ? 0 : TemporaryAt(temporaries, view.Bytes().begin);
    if (temporaries.empty() || !Contains(temporaries[number], view.Bytes()))
      return Fault("reaches outside the temporary for ", view.name);
    if (writes) written[number] = true;
    return written[number] ? Status()
                           : Fault("reads the temporary for ", view.name, " before it is written");
  };
  for (const Step& step : plan.steps) {
    FOOTHILL_TRY(Validate(step));
    for (const View& view : step.inputs) FOOTHILL_TRY(check(view, false));
    for (const View& view : step.outputs) FOOTHILL_TRY(check(view, true));
  }
  return {};
}

}  // namespace foothill
