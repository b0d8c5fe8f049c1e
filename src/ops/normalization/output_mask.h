#pragma once

#include <array>
#include <cstddef>

#include "plan/builder.h"
#include "plan/checks.h"

namespace foothill {

// An output that the argument `asker` may leave out. It may then be anything, and becomes kAbsent.
inline Status SelectOutput(bool is_wanted, const char* asker, const View& given, View* wanted) {
  *wanted = is_wanted ? given : kAbsent;
  if (!is_wanted || given.Given()) return {};
  return Error(ACLNN_ERR_PARAM_NULLPTR, given.name, " is null; expected a tensor, since ", asker,
               " asks for it");
}

// Takes an operator's gradients, and the shapes that they must have. The mask has a flag for each.
// Those that it does not ask for may be anything, and become kAbsent.
template <size_t kCount>
Status SelectGradients(const BoolArray& mask, const std::array<const View*, kCount>& given,
                       const std::array<Shape, kCount>& shapes, std::array<View, kCount>* wanted) {
  if (mask.size() != kCount) {
    return Invalid(mask.name, " has ", mask.size(), " flags; expected ", kCount,
                   ", one for each gradient");
  }
  for (size_t i = 0; i < kCount; ++i) {
    FOOTHILL_TRY(SelectOutput(mask[i] != 0, mask.name, *given[i], &(*wanted)[i]));
    if (mask[i] == 0) continue;
    FOOTHILL_TRY(CheckShape(*given[i], shapes[i], "the shape of what it is the gradient of"));
  }
  return {};
}

}  // namespace foothill
