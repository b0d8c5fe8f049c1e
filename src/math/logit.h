#pragma once

#include "math/elementary.h"
#include "math/functor.h"

namespace foothill::math {

// ln(p / (1 - p)), with one division and no cancellation near 1/2. With q = 1 - p, 2^k a power of
// two close to p / q and a = p 2^-k, it is k ln(2) + 2 atanh((a - q) / (a + q)).
template <>
struct Functor<Opcode::kLogit> {
  template <Precision kPrecision, class V>
  FOOTHILL_MATH V Apply(V p) const {
    const V q = 1.0F - p;
    const V y = OfNormal<kPrecision>(p, q);
    const V product = p * q;
    const auto normal = V(0x1p-126F) <= product;
    if (All(normal)) [[likely]] {
      return y;
    }
    const V special = Where(product == 0.0F, (p - q) * kInfinity, V(kNaN));
    const auto subnormal = (product > 0.0F) & !normal;
    if (All(!subnormal)) return Where(normal, y, special);
    const V tiny = OfNormal<kPrecision>(p * 0x1p24F, q) - static_cast<float>(24 * kLn2);
    return Where(normal, y, Where(subnormal, tiny, special));
  }

 private:
  template <Precision kPrecision, class V>
  FOOTHILL_MATH static V OfNormal(V p, V q) {
    // The bits of a normal number are close to linear in its logarithm.
    const auto exponent = (Bits(p) - Bits(q) + 0x400000U) & Format<float>::kExponentMask;
    const V a = FromBits(Bits(p) - exponent);
    // q is rounded if p is below 1/2, though by too little for a 16-bit result to show.
    const V difference = kPrecision == Precision::kFull ? (a - q) - ((1.0F - q) - p) : a - q;
    const V w = ModerateQuotient(difference, MulAdd(difference, V(-0.5F), a));
    const V z = w * w;
    return AddLn2Times(exponent, w, w * z, AtanhTail<kPrecision>(z));
  }
};

// The logit of `low` where p is below it, else of `high` where p is above that. `low` may be the
// greater of the two.
template <>
struct Functor<Opcode::kClampedLogit> {
  float low;
  float high;

  template <Precision kPrecision, class V>
  FOOTHILL_MATH V Apply(V p) const {
    return Functor<Opcode::kLogit>().Apply<kPrecision>(
        Where(p < low, V(low), Where(p > high, V(high), p)));
  }
};

// dy / (x (1 - x)), or `outside` where x is not within [low, high].
template <>
struct Functor<Opcode::kLogitGrad> {
  double low;
  double high;
  double outside;

  template <Precision kPrecision, class V>
  FOOTHILL_MATH V Apply(V x, V dy) const {
    // Adding zero turns -0 into +0.
    return Where((x < As<V>(low)) | (x > As<V>(high)), As<V>(outside),
                 dy / MulAdd(x, V(1) - x, V(0)));
  }
};

}  // namespace foothill::math
