#pragma once

#include "math/functor.h"

// The functors that compare and select.
namespace foothill::math {

template <>
struct Functor<Opcode::kEqual> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    return Where(a == b, V(1), V(0));
  }
};

template <>
struct Functor<Opcode::kNotEqual> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    return Where(a == b, V(0), V(1));
  }
};

template <>
struct Functor<Opcode::kLess> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    return Where(a < b, V(1), V(0));
  }
};

template <>
struct Functor<Opcode::kLessEqual> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    return Where(a <= b, V(1), V(0));
  }
};

template <>
struct Functor<Opcode::kWhere> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V condition, V a, V b) const {
    return Where(condition == V(0), b, a);
  }
};

// Whether x lies in [low, high], where NaN does not.
template <class V>
FOOTHILL_MATH auto IsWithin(V x, Constant low, Constant high) {
  return (As<V>(low) <= x) & (x <= As<V>(high));
}

// Any comparison with a constant is a test of a closed interval. If x is loaded from an integer
// tensor, its dtype must hold the bounds, since a kernel may compare in that dtype.
template <>
struct Functor<Opcode::kWithin> {
  Constant low;
  Constant high;
  Constant inside;  // 1 or 0

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Where(IsWithin(x, low, high), As<V>(inside), V(1) - As<V>(inside));
  }
};

// y where Within gives 1 for x, and the value elsewhere.
template <>
struct Functor<Opcode::kSelect> {
  Constant low;
  Constant high;
  Constant inside;
  Constant value;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x, V y) const {
    const auto within = IsWithin(x, low, high);
    return IntegerOf<V>(inside) != 0 ? Where(within, y, As<V>(value))
                                     : Where(within, As<V>(value), y);
  }
};

}  // namespace foothill::math
