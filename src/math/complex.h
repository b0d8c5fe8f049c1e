#pragma once

#include "math/functor.h"

// The functors on complex numbers whose parts are floats. Their textbook formulas are computed in
// double, where every product of two parts is exact and within range.
namespace foothill::math {

template <>
struct Functor<Opcode::kComplexMul> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    const auto x = LowFloat(a), y = HighFloat(a), u = LowFloat(b), v = HighFloat(b);
    return PairOfFloats(x * u - y * v, MulAdd(x, v, y * u));
  }
};

// A huge divisor stands in for an infinite one, and 0 divides each part.
template <>
struct Functor<Opcode::kComplexDiv> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    using D = decltype(LowFloat(a));
    const D x = LowFloat(a), y = HighFloat(a);
    const D u = Clamp(LowFloat(b), D(-0x1p400), D(0x1p400));
    const D v = Clamp(HighFloat(b), D(-0x1p400), D(0x1p400));
    const D norm = MulAdd(u, u, v * v);
    const D scale = D(1) / norm;
    const D w = Where(norm == D(0), D(1), u);
    return PairOfFloats(MulAdd(x, w, y * v) * scale, (y * w - x * v) * scale);
  }
};

}  // namespace foothill::math
