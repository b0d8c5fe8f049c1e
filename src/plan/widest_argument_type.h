#pragma once

#include <algorithm>

#include "plan/builder.h"

namespace foothill {

// DOUBLE if any of the caller's tensors is, and otherwise FLOAT.
inline DType WidestArgumentType(const PlanBuilder& plan) {
  const auto is_double = [](const View& view) {
    return view.Given() && view.dtype == DType::kDouble;
  };
  return std::ranges::any_of(plan.arguments(), is_double) ? DType::kDouble : DType::kFloat;
}

}  // namespace foothill
