#pragma once

#include "math/functor.h"

namespace foothill::math {

template <>
struct Functor<Opcode::kLogicalOr> {
  template <class M>
  FOOTHILL_MATH M Apply(M a, M b) const {
    return a | b;
  }
};

template <>
struct Functor<Opcode::kLogicalAnd> {
  template <class M>
  FOOTHILL_MATH M Apply(M a, M b) const {
    return a & b;
  }
};

template <>
struct Functor<Opcode::kLogicalXor> {
  template <class M>
  FOOTHILL_MATH M Apply(M a, M b) const {
    return a ^ b;
  }
};

template <>
struct Functor<Opcode::kLogicalNot> {
  template <class M>
  FOOTHILL_MATH M Apply(M a) const {
    return !a;
  }
};

}  // namespace foothill::math
