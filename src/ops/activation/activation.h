#pragma once

#include "api/operator.h"
#include "ops/elementwise/interval.h"

// What the activations share with their gradients.
namespace foothill::activation {

// FastGelu is x sigmoid(kFastGeluScale x).
inline constexpr double kFastGeluScale = 1.702;

// sigmoid(scale gate) value
inline Value Glu(const Value& gate, const Value& value, double scale = 1) {
  return Apply(Opcode::kGlu, {gate, value}, {Scalar::Real(scale)});
}

// What a shrinking keeps: NaN, and the numbers beyond lambd, which is rounded to the dtype.
inline elementwise::Interval BeyondLambda(const Scalar& lambd, DType dtype) {
  const double bound = lambd.RoundedTo(dtype);
  return {Scalar::Real(-bound), Scalar::Real(bound), false};
}

}  // namespace foothill::activation
