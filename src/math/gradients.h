#pragma once

#include "math/activations.h"
#include "math/elementary.h"
#include "math/functor.h"

// The functors that multiply a gradient by the slope of an activation. Silu and Gelu both have
// f(x) - f(-x) = x, so their slope at a positive x is 1 less that at -x. As in PyTorch, it is NaN
// at an infinite x.
namespace foothill::math {

// The factors of 1 - y^2 do not cancel where the activation saturates.
template <>
struct Functor<Opcode::kTanhGrad> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V y, V dy) const {
    return dy * ((V(1) - y) * (V(1) + y));
  }
};

template <>
struct Functor<Opcode::kSiluGrad> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x, V dy) const {
    const V below = -Abs(x);
    const V power = BoundedExp<Precision::kFull>(below);
    const V rest = V(1) / (power + V(1));  // 1 - sigmoid(below)
    const V slope = power * rest * MulAdd(below, rest, V(1));
    return dy * Where(x < V(0), slope, V(1) - slope);
  }
};

template <>
struct Functor<Opcode::kGeluGrad> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x, V dy) const {
    const V size = Min(Abs(x), V(40));
    const V slope =
        MulAdd(size, As<V>(-0.3989422804014327), Functor<Opcode::kGelu>::ScaledTail(size)) *
        BoundedExp<Precision::kFull>(size * As<V>(-0.5) * size);
    return dy * MulAdd(x, V(0), Where(x < V(0), slope, V(1) - slope));
  }
};

}  // namespace foothill::math
