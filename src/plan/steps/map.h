#pragma once

#include <variant>

#include "math/logical.h"
#include "math/logit.h"
#include "plan/steps/kinds.h"

namespace foothill {

// Applies a functor to each element. All operands have the output's shape.
struct Map {
  using Functor = std::variant<math::Logit, math::ClampedLogit, math::LogitGrad, math::LogicalOr,
                               math::LogicalAnd, math::LogicalXor, math::LogicalNot>;
  Functor functor;
};

inline constexpr Kinds<Map> kMapKinds;

}  // namespace foothill
