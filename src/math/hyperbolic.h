#pragma once

#include "math/elementary.h"
#include "math/functor.h"

// The functors of the hyperbolic functions and their inverses. Tanh is among the activations.
namespace foothill::math {

// With e = exp |x|, 2 cosh x = e + 1 / e and 2 sinh |x| = (e - 1) + (e - 1) / e, which does not
// cancel. A quarter of e overflows only if the result does.
template <>
struct Functor<Opcode::kSinhCosh> {
  bool cosine;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V most = V(Format<ElementOf<V>>::kLogOfLargest) + As<V>(0.8);
    const auto [scale, rest] = SplitExp(Where(Abs(x) > most, most, Abs(x)), V(2));
    const V quarter = MulAdd(rest, scale, scale);
    if (cosine) return MulAdd(quarter, V(2), As<V>(0.125) / quarter);
    const V less = MulAdd(rest, scale, scale - As<V>(0.25));
    const V y = MulAdd(less / quarter, As<V>(0.5), less + less);
    return Where(Abs(x) < As<V>(0x1p-30), x, CopySign(y, x));
  }
};

// ln(|x| + sqrt(x^2 +- 1)), as the Log1p of terms that do not cancel. Where the square might
// overflow, it is ln |x| + ln(2).
template <>
struct Functor<Opcode::kAsinhAcosh> {
  bool cosine;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V size = Abs(x);
    V excess;
    if (cosine) {
      excess = (size - V(1)) + Sqrt((size - V(1)) * (size + V(1)));
    } else {
      excess = size + size * size / (V(1) + Sqrt(MulAdd(size, size, V(1))));
    }
    const auto far = size > As<V>(0x1p60);
    const V y = Log1p(Where(far, size, excess)) + Where(far, As<V>(kLn2), V(0));
    const V any = Where(size < V(kInfinity), y, size);
    return cosine ? Where(x < V(1), V(kNaN), any) : CopySign(any, x);
  }
};

template <>
struct Functor<Opcode::kAtanh> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V size = Abs(x);
    const V y = Log1p((size + size) / (V(1) - size)) * As<V>(0.5);
    return CopySign(Where(size < V(1), y, SpecialLog(V(1) - size)), x);
  }
};

}  // namespace foothill::math
