#pragma once

#include "math/elementary.h"
#include "math/vocabulary.h"

namespace foothill::math {

// ln(p / (1 - p)), with one division and no cancellation near 1/2. With q = 1 - p, 2^k a power of
// two close to p / q and a = p 2^-k, it is k ln(2) + 2 atanh((a - q) / (a + q)).
struct Logit {
  static constexpr Domain kDomain = Domain::kReal;
  static constexpr int kInputs = 1;

  template <Precision kPrecision, class V>
  FOOTHILL_MATH V Apply(V p) const {
    using F = Format<float>;
    const V q = 1.0F - p;
    // The bits of a normal number are close to linear in its logarithm; 2^24 makes p normal.
    const auto p_bits = Bits(p * 0x1p24F);
    const auto exponent = (p_bits - Bits(q) + 0x400000U) & F::kExponentMask;
    const V a = FromBits(p_bits - exponent);
    const V k = MulAdd(FromSigned(exponent), V(0x1p-23F), V(-24.0F));

    V y = 0.0F;
    if constexpr (kPrecision == Precision::kFull) {
      const V q_error = (1.0F - q) - p;
      const V s = ((a - q) - q_error) / (a + q);
      const V z = s * s;
      const V tail = MulAdd(s * z, AtanhTail<kPrecision>(z), k * F::kLn2Low);
      y = MulAdd(k, V(F::kLn2High), s + s) + tail;
    } else {
      const V s = (a - q) / (a + q);
      const V z = s * s;
      y = MulAdd(s, MulAdd(z, AtanhTail<kPrecision>(z), V(2.0F)), k * static_cast<float>(kLn2));
    }

    const V product = p * q;
    const auto inside = product > 0.0F;
    if (Any(!inside)) [[unlikely]] {
      y = Where(inside, y, Where(product == 0.0F, (p - q) * kInfinity, V(kNaN)));
    }
    return y;
  }
};

// The logit of `low` where p is below it, else of `high` where p is above that. `low` may be the
// greater of the two.
struct ClampedLogit {
  static constexpr Domain kDomain = Domain::kReal;
  static constexpr int kInputs = 1;

  float low = 0;
  float high = 1;

  template <Precision kPrecision, class V>
  FOOTHILL_MATH V Apply(V p) const {
    return Logit().Apply<kPrecision>(Where(p < low, V(low), Where(p > high, V(high), p)));
  }
};

// dy / (x (1 - x)), or `outside` where x is not within [low, high].
struct LogitGrad {
  static constexpr Domain kDomain = Domain::kReal;
  static constexpr int kInputs = 2;

  float low = 0;
  float high = 1;
  float outside = 0;

  template <Precision kPrecision, class V>
  FOOTHILL_MATH V Apply(V x, V dy) const {
    // Adding zero turns -0 into +0.
    return Where((x < low) | (x > high), V(outside), dy / MulAdd(x, 1.0F - x, V(0.0F)));
  }
};

}  // namespace foothill::math
