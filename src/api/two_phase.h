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

using Planner = std::function<Status(Plan& plan, std::span<const View> views)>;

// Checks for nulls, then each tensor in turn, runs the planner in the default floating-point mode
// and hands out an executor.
aclnnStatus PlanOperator(const char* name, std::span<const Parameter> parameters,
                         uint64_t* workspace_size, aclOpExecutor** executor,
                         const Planner& planner);

// The same, for a planner that takes the plan and then one view for each parameter.
template <size_t kCount, class Function>
aclnnStatus PhaseOne(const char* name, const Parameter (&parameters)[kCount],
                     uint64_t* workspace_size, aclOpExecutor** executor, const Function& planner) {
  return PlanOperator(name, parameters, workspace_size, executor,
                      [&planner](Plan& plan, std::span<const View> views) {
                        return [&]<size_t... kSlots>(std::index_sequence<kSlots...>) {
                          return planner(plan, views[kSlots]...);
                        }
                        (std::make_index_sequence<kCount>());
                      });
}

aclnnStatus PhaseTwo(const char* name, void* workspace, uint64_t workspace_size,
                     aclOpExecutor* executor, aclrtStream stream);

}  // namespace foothill
