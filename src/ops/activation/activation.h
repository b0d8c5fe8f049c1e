#pragma once

#include "api/operator.h"
#include "ops/elementwise/interval.h"

// What the activations share with their gradients.
namespace foothill::activation {

// FastGelu is x sigmoid(kFastGeluScale x).
inline constexpr double kFastGeluScale = 1.702;

// What a shrinking keeps: NaN, and the numbers beyond lambd, which is rounded to the dtype.
inline elementwise::Interval BeyondLambda(const Scalar& lambd, DType dtype) {
  const double bound = lambd.RoundedTo(dtype);
  return {Scalar::Real(-bound), Scalar::Real(bound), false};
}

}  // namespace foothill::activation
