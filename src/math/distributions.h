#pragma once

#include <array>
#include <cstdint>

#include "math/elementary.h"
#include "math/vocabulary.h"

// Turns random words into numbers: those of 32 bits into floats, and those of 64 into doubles.
// Nothing here uses MulAdd, so every instruction set and back end gives the same bits.
namespace foothill::math {

// The weight of a word's lowest bit, if the word is a fraction.
template <class T>
inline constexpr T kWordUnit = static_cast<T>(sizeof(T) == 4 ? 0x1p-32 : 0x1p-64);

// c0 + c1 x + c2 x^2 + ..., up to kTerms terms.
template <int kTerms, class V, class... Rest>
FOOTHILL_MATH V UnfusedSeries(V x, double c0, [[maybe_unused]] Rest... rest) {
  if constexpr (kTerms == 1) {
    return As<V>(c0);
  } else {
    return UnfusedSeries<kTerms - 1>(x, rest...) * x + As<V>(c0);
  }
}

// ln(x) for a positive, normal x. With x = 2^k m, ln(m) is 2 atanh((m - 1) / (m + 1)).
template <class V>
FOOTHILL_MATH V UnfusedLog(V x) {
  using F = Format<ElementOf<V>>;
  const auto exponent = (Bits(x) - F::kSqrtHalfBits) & F::kExponentMask;
  const V m = FromBits(Bits(x) - exponent);
  const V s = (m - V(1)) / (m + V(1));
  const V series = UnfusedSeries<(kIsDouble<V> ? 11 : 5)>(s * s, 2.0, 2.0 / 3, 2.0 / 5, 2.0 / 7,
                                                          2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15,
                                                          2.0 / 17, 2.0 / 19, 2.0 / 21);
  return FromSigned(exponent) * As<V>(kLn2 / (uint64_t{1} << F::kFractionBits)) + s * series;
}

// The cosine and the sine of a word's fraction of a full turn. The highest two bits count quarter
// turns, so the rest is a small angle without any rounding.
template <class Word>
FOOTHILL_MATH auto PointOnCircle(Word turn) {
  using V = decltype(FromUnsigned(turn));
  using U = ElementOf<Word>;
  constexpr U kSign = U{1} << (8 * sizeof(U) - 1);
  constexpr int kTerms = kIsDouble<V> ? 9 : 5;
  const V r = FromSigned(turn << 2) * As<V>(1.5707963267948966 * kWordUnit<ElementOf<V>>);
  const V z = r * r;
  const V sine = r * UnfusedSeries<kTerms>(z, 1.0, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880,
                                           -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000,
                                           1.0 / 355687428096000);
  const V cosine =
      UnfusedSeries<kTerms>(z, 1.0, -1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800,
                            1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000);
  const Word nearest = turn + Word(kSign / 4);
  const auto odd = FromBits(((nearest << 1) & Word(kSign)) + Bits(V(1))) < V(0);
  // Adding the highest bit changes the sign.
  return std::array<V, 2>{
      FromBits(Bits(Where(odd, sine, cosine)) + ((nearest + Word(kSign / 2)) & Word(kSign))),
      FromBits(Bits(Where(odd, cosine, sine)) + (nearest & Word(kSign)))};
}

// As in distributions::Uniform. u has as many of the word's highest bits as T has digits.
template <class T>
struct Uniform {
  template <class Parameters>
  explicit Uniform(const Parameters& its)
      : from(static_cast<T>(its.from)),
        span(static_cast<T>(its.span)),
        least(static_cast<T>(its.least)),
        most(static_cast<T>(its.most)) {}

  template <class Word>
  FOOTHILL_MATH auto Apply(Word word) const {
    using V = decltype(FromUnsigned(word));
    using U = ElementOf<Word>;
    constexpr U kKept = ~U{0} << (8 * sizeof(U) - 1 - Format<T>::kFractionBits);
    const V u = FromUnsigned(word & Word(kKept)) * V(kWordUnit<T>);
    return Clamp(u * V(span) + V(from), V(least), V(most));
  }

  T from;
  T span;
  T least;
  T most;
};

// As in distributions::Normal, by the method of Box and Muller.
template <class T>
struct Normal {
  template <class Parameters>
  explicit Normal(const Parameters& its)
      : mean(static_cast<T>(its.mean)), deviation(static_cast<T>(its.deviation)) {}

  template <class Word>
  FOOTHILL_MATH auto Apply(Word first, Word second) const {
    using V = decltype(FromUnsigned(first));
    const V u = (FromUnsigned(first) + As<V>(0.5)) * V(kWordUnit<T>);  // in (0, 1]
    const V radius = Sqrt(UnfusedLog(u) * V(-2));
    const std::array<V, 2> point = PointOnCircle(second);
    return std::array<V, 2>{radius * point[0] * V(deviation) + V(mean),
                            radius * point[1] * V(deviation) + V(mean)};
  }

  T mean;
  T deviation;
};

// The whole part of `count` times a fraction of 128 bits.
FOOTHILL_MATH uint64_t ScaleFraction(uint64_t high, uint64_t low, uint64_t count) {
  using Wide = __uint128_t;
  return static_cast<uint64_t>((Wide{high} * count + (Wide{low} * count >> 64)) >> 64);
}

}  // namespace foothill::math
