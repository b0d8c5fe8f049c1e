#pragma once

#include <algorithm>

#include "plan/step.h"

namespace foothill {

// DOUBLE if any input or output is, and otherwise FLOAT.
inline DType WidestFloatType(const Step& step) {
  const auto is_double = [](const View& view) { return view.dtype == DType::kDouble; };
  return std::ranges::any_of(step.inputs, is_double) || std::ranges::any_of(step.outputs, is_double)
             ? DType::kDouble
             : DType::kFloat;
}

}  // namespace foothill
