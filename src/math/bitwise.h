#pragma once

#include <type_traits>

#include "math/functor.h"

// The functors on the bits of integers.
namespace foothill::math {

template <>
struct Functor<Opcode::kBitwiseAnd> {
  static constexpr bool kModular = true;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    return a & b;
  }
};

template <>
struct Functor<Opcode::kBitwiseOr> {
  static constexpr bool kModular = true;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    return a | b;
  }
};

template <>
struct Functor<Opcode::kBitwiseXor> {
  static constexpr bool kModular = true;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    return a ^ b;
  }
};

// Any bitwise function of x and a constant.
template <>
struct Functor<Opcode::kAndXor> {
  static constexpr bool kModular = true;

  Constant keep;
  Constant flip;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return (x & As<V>(keep)) ^ As<V>(flip);
  }
};

template <>
struct Functor<Opcode::kShiftLeft> {
  static constexpr bool kAnyWidth = true;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x, V n) const {
    const V most = V(8 * sizeof(ElementOf<V>) - 1);
    return Where((n & most) == n, ShiftLeft(x, n & most), V(0));
  }
};

template <>
struct Functor<Opcode::kShiftRight> {
  static constexpr bool kAnyWidth = true;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x, V n) const {
    const V most = V(8 * sizeof(ElementOf<V>) - 1);
    if constexpr (std::is_unsigned_v<ElementOf<V>>) {
      return Where((n & most) == n, ShiftRight(x, n & most), V(0));
    } else {
      return ShiftRight(x, Where((n & most) == n, n, most));
    }
  }
};

}  // namespace foothill::math
