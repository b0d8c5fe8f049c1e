#pragma once

#include "math/functor.h"

// The functors that keep a part of a floating-point number. All are exact.
namespace foothill::math {

template <>
struct Functor<Opcode::kRound> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return CopySign(Round(x), x);
  }
};

template <>
struct Functor<Opcode::kTrunc> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return CopySign(Floor(Abs(x)), x);
  }
};

template <>
struct Functor<Opcode::kFrac> {
  template <Precision kPrecision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return x - Functor<Opcode::kTrunc>().Apply<kPrecision>(x);
  }
};

template <>
struct Functor<Opcode::kNanToNum> {
  double for_nan;
  double for_infinity;
  double for_minus_infinity;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V other = Where(x > V(0), As<V>(for_infinity),
                          Where(x < V(0), As<V>(for_minus_infinity), As<V>(for_nan)));
    return Where(Abs(x) < V(kInfinity), x, other);
  }
};

template <>
struct Functor<Opcode::kCopySign> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V magnitude, V sign) const {
    return CopySign(magnitude, sign);
  }
};

}  // namespace foothill::math
