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
struct Functor<Opcode::kSigmoidGrad> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V y, V dy) const {
    return dy * (V(1) - y) * y;
  }
};

template <>
struct Functor<Opcode::kLeakyGrad> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x, V dy, V slope) const {
    return Where(x > V(0), dy, dy * slope);
  }
};

// The gradient of a loss that is quadratic in the error, up to a limit.
template <>
struct Functor<Opcode::kErrorGrad> {
  double limit;
  double scale;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x, V y, V dy) const {
    return Clamp(x - y, As<V>(-limit), As<V>(limit)) * As<V>(scale) * dy;
  }
};

template <>
struct Functor<Opcode::kEluGrad> {
  double positive_scale;
  double negative_scale;
  double input_scale;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V y, V dy) const {
    const V below = (y + As<V>(negative_scale)) * As<V>(input_scale);
    return dy * Where(y > V(0), As<V>(positive_scale), below);
  }
};

// The slope of x sigmoid(z(x)) for an odd z, given z and x z' at -|x|.
template <class V>
FOOTHILL_MATH V SigmoidWeightedSlope(V x, V z, V growth) {
  const V power = BoundedExp<Precision::kFull>(z);
  const V rest = V(1) / (power + V(1));  // 1 - sigmoid(z)
  const V slope = power * rest * MulAdd(growth, rest, V(1));
  return Where(x < V(0), slope, V(1) - slope);
}

template <>
struct Functor<Opcode::kSiluGrad> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x, V dy) const {
    return dy * SigmoidWeightedSlope(x, -Abs(x), -Abs(x));
  }
};

template <>
struct Functor<Opcode::kTanhGeluGrad> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x, V dy) const {
    using Form = Functor<Opcode::kTanhGelu>;
    const V size = Min(Abs(x), V(40));
    const V growth = size * MulAdd(size * size, As<V>(3 * Form::kCubic), As<V>(Form::kLinear));
    return dy * MulAdd(x, V(0), SigmoidWeightedSlope(x, Form::Exponent(size), growth));
  }
};

// With e and n as for Mish, and d = n + 2, the slope is n / d + 4 x e (e + 1) / d^2.
template <>
struct Functor<Opcode::kMishGrad> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x, V dy) const {
    const V e = Functor<Opcode::kMish>::Power(x);
    const V n = e * (e + V(2));
    const V d = n + V(2);
    const V second = Min(x, V(21)) * (V(4) * MulAdd(e, e, e)) / d;
    return dy * MulAdd(x, V(0), (n + second) / d);
  }
};

template <>
struct Functor<Opcode::kHardswishGrad> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x, V dy) const {
    const V inner = dy * ((x + As<V>(1.5)) * As<V>(1.0 / 3));
    return Where(x <= V(-3), V(0), Where(x < V(3), inner, dy));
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
