#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>

#include "aclnn/acl_meta.h"
#include "base/status.h"
#include "plan/parameter.h"
#include "plan/plan.h"

// What an operator's two C entry points call. `name` is the operator's, such as "aclnnSoftmax".
namespace foothill {

inline constexpr size_t kMaxParameters = 32;

// The views of one parameter. A planner takes it as a view, or for a list as a span of them.
struct Argument {
  const View* views;
  size_t count;

  // NOLINTBEGIN(google-explicit-constructor)
  operator const View&() const { return views[0]; }
  operator std::span<const View>() const { return {views, count}; }
  // NOLINTEND(google-explicit-constructor)
};

using Planner = std::function<Status(Plan& plan, std::span<const Argument> arguments)>;

// Checks for nulls, then each tensor in turn, runs the planner in the default floating-point mode
// and hands out an executor.
aclnnStatus PlanOperator(const char* name, std::span<const Parameter> parameters,
                         uint64_t* workspace_size, aclOpExecutor** executor,
                         const Planner& planner);

// The same, for a planner that takes the plan and then one Argument for each parameter.
template <size_t kCount, class Function>
aclnnStatus PhaseOne(const char* name, const Parameter (&parameters)[kCount],
                     uint64_t* workspace_size, aclOpExecutor** executor, const Function& planner) {
  static_assert(kCount <= kMaxParameters);
  return PlanOperator(name, parameters, workspace_size, executor,
                      [&planner](Plan& plan, std::span<const Argument> arguments) {
                        return [&]<size_t... kSlots>(std::index_sequence<kSlots...>) {
                          return planner(plan, arguments[kSlots]...);
                        }
                        (std::make_index_sequence<kCount>());
                      });
}

// Whether a launch would refuse the view for its addresses. False while `data` is null.
bool LeavesItsAllocation(const void* data, const View& view);

aclnnStatus PhaseTwo(const char* name, void* workspace, uint64_t workspace_size,
                     aclOpExecutor* executor, aclrtStream stream);

}  // namespace foothill
