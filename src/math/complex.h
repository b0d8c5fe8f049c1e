#pragma once

#include "math/functor.h"

// The functors on complex numbers whose parts are floats.
namespace foothill::math {

// No product is fused with a sum, so that a number times its conjugate is exactly real.
template <>
struct Functor<Opcode::kComplexMul> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    const auto x = LowFloat(a), y = HighFloat(a), u = LowFloat(b), v = HighFloat(b);
    return PairOfFloats(x * u - y * v, x * v + y * u);
  }
};

// The textbook formula, in double, where every product of two parts is exact and within range. A
// huge divisor stands in for an infinite one, and 0 divides each part.
template <>
struct Functor<Opcode::kComplexDiv> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    using D = decltype(PartAsDouble(LowFloat(a)));
    const D x = PartAsDouble(LowFloat(a)), y = PartAsDouble(HighFloat(a));
    const D u = Clamp(PartAsDouble(LowFloat(b)), D(-0x1p400), D(0x1p400));
    const D v = Clamp(PartAsDouble(HighFloat(b)), D(-0x1p400), D(0x1p400));
    const D norm = MulAdd(u, u, v * v);
    const D scale = D(1) / norm;
    const D w = Where(norm == D(0), D(1), u);
    return PairOfFloats(PartAsFloat(MulAdd(x, w, y * v) * scale),
                        PartAsFloat((y * w - x * v) * scale));
  }
};

}  // namespace foothill::math
