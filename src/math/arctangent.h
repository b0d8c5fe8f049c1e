#pragma once

#include "math/functor.h"

namespace foothill::math {

// atan(t) for |t| <= 1. The polynomials are Chebyshev fits, within 3e-17 and 2e-8.
template <class V>
FOOTHILL_MATH V AtanOfFraction(V t) {
  const V z = t * t;
  V tail;  // (atan(t) - t) / t^3
  if constexpr (kIsDouble<V>) {
    tail = Polynomial(z, -0.3333333333333333, 0.1999999999999753, -0.14285714285384132,
                      0.11111111093490827, -0.09090908590891934, 0.07692298971033217,
                      -0.06666564699289104, 0.05881506877793656, -0.052579733342841106,
                      0.04737749579527779, -0.04260356632601652, 0.03749486812535247,
                      -0.031277189066996385, 0.023696731580048622, -0.015535152475414177,
                      0.008368931178450162, -0.0034958859739163094, 0.0010496035084968515,
                      -0.00019996189377901382, 1.806195461861215e-05);
  } else {
    tail = Polynomial(z, -0.333333317F, 0.199997393F, -0.142785687F, 0.110337641F, -0.0865688043F,
                      0.0625016944F, -0.035871539F, 0.0135077714F, -0.00238699732F);
  }
  return MulAdd(tail, z * t, t);
}

// The angle of the point (x, y), with the special values of C's atan2. It is found in the first
// octant, and then reflected.
template <>
struct Functor<Opcode::kAtan2> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V y, V x) const {
    constexpr double kPi = 3.141592653589793;
    const auto steep = Abs(x) < Abs(y);
    const V lesser = Where(steep, Abs(x), Abs(y));
    const V greater = Where(steep, Abs(y), Abs(x));
    // Two zeros and two infinities have no quotient.
    const V slope = Where(lesser == greater, Where(lesser == V(0), V(0), V(1)), lesser / greater);
    const V octant = AtanOfFraction(slope);
    const V quadrant = Where(steep, As<V>(kPi / 2) - octant, octant);
    return CopySign(Where(CopySign(V(1), x) < V(0), As<V>(kPi) - quadrant, quadrant), y);
  }
};

}  // namespace foothill::math
