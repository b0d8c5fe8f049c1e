#pragma once

#include "math/vocabulary.h"

namespace foothill::math {

template <int kCount>
struct Logical {
  static constexpr Domain kDomain = Domain::kTruth;
  static constexpr int kInputs = kCount;
};

struct LogicalOr : Logical<2> {
  template <class M>
  FOOTHILL_MATH M Apply(M a, M b) const {
    return a | b;
  }
};

struct LogicalAnd : Logical<2> {
  template <class M>
  FOOTHILL_MATH M Apply(M a, M b) const {
    return a & b;
  }
};

struct LogicalXor : Logical<2> {
  template <class M>
  FOOTHILL_MATH M Apply(M a, M b) const {
    return a ^ b;
  }
};

struct LogicalNot : Logical<1> {
  template <class M>
  FOOTHILL_MATH M Apply(M a) const {
    return !a;
  }
};

}  // namespace foothill::math
