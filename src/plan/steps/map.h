#pragma once

#include <variant>

#include "base/dtype.h"
#include "math/activations.h"
#include "math/arithmetic.h"
#include "math/functions.h"
#include "math/logical.h"
#include "math/logit.h"

namespace foothill {

// Applies a functor to each element. All operands have the output's shape.
struct Map {
  using Functor =
      std::variant<math::Logit, math::ClampedLogit, math::LogitGrad, math::LogicalOr,
                   math::LogicalAnd, math::LogicalXor, math::LogicalNot, math::Plus, math::Times,
                   math::Over, math::Affine, math::OverConstant, math::Magnitude, math::Signum,
                   math::Clamp, math::Threshold, math::Exceeds, math::Equals, math::SquareRoot,
                   math::NaturalExp, math::NaturalLog, math::Sinusoid, math::Power, math::PowerOf,
                   math::Tanh, math::Sigmoid, math::Silu, math::SwiGlu, math::Gelu, math::TanhGelu,
                   math::GeGlu, math::TanhGeGlu, math::Hardsigmoid, math::Hardswish,
                   math::LeakyRelu, math::Elu, math::Softplus>;
  Functor functor;
  // For a functor on numbers: FLOAT, DOUBLE, INT32 or INT64, as its domain allows. The inputs are
  // converted to this, and the result from it, as by a Copy. An integer type has no float input.
  DType compute_type = DType::kFloat;
};

}  // namespace foothill
