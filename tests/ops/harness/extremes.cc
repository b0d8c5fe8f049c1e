#include "harness/extremes.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace foothill::test {
namespace {

enum class Regime : uint8_t {
  kLargest,
  kLargestPositive,
  kSubnormal,
  kNearSmallestNormal,
  kOneSize,
  kAnySize,
  kBothEnds,
  kOrdinary,
  kConstant,
};
constexpr int kExtremeRegimes = 7;
constexpr int kRegimes = 9;
constexpr std::array kRegimeNames = {"near the largest", "positive and near the largest",
                                     "subnormal",        "near the smallest normal",
                                     "of one size",      "of any size",
                                     "at both ends"};

// A number with a random sign and an exponent from `low` to `high`.
double WithExponent(aclDataType dtype, int low, int high, Rng& rng) {
  const double top = 2 - std::ldexp(1, 1 - Info(dtype).digits);
  const double fraction = std::min(1 + 1.05 * rng.Unit(), top);
  const int exponent = low + static_cast<int>(rng.Below(high - low + 1));
  return std::ldexp(rng.Chance(0.5) ? fraction : -fraction, exponent);
}

// `shared` gives the same numbers for all elements of a slice.
double DrawIn(Regime regime, aclDataType dtype, Rng shared, Rng& rng) {
  const int highest = Info(dtype).max_exponent;
  const int normal = 1 - highest;
  const int lowest = normal - Info(dtype).digits + 1;
  switch (regime) {
    case Regime::kLargest:
      return WithExponent(dtype, highest - 1, highest, rng);
    case Regime::kLargestPositive:
      return std::fabs(WithExponent(dtype, highest, highest, rng));
    case Regime::kSubnormal:
      return WithExponent(dtype, lowest, lowest + shared.Below(normal - lowest), rng);
    case Regime::kNearSmallestNormal:
      return WithExponent(dtype, normal - 3, normal + 3, rng);
    case Regime::kOneSize:
      return AnyMagnitude(dtype, shared) * (0.5 + rng.Unit() / 2);
    case Regime::kAnySize:
      return AnyMagnitude(dtype, rng);
    case Regime::kBothEnds:
      return rng.Pick({WithExponent(dtype, highest, highest, rng),
                       WithExponent(dtype, lowest, normal, rng), rng.Unit(), 0.0});
    case Regime::kOrdinary:
      return 8 * rng.Unit() - 4;
    case Regime::kConstant:
      return shared.Chance(0.5) ? 0 : AnyMagnitude(dtype, shared);
  }
  return 0;
}

}  // namespace

Real SmallestNormal(aclDataType dtype) { return std::ldexp(Real{1}, 1 - Info(dtype).max_exponent); }

double AnyMagnitude(aclDataType dtype, Rng& rng) {
  const DTypeInfo& info = Info(dtype);
  return WithExponent(dtype, 2 - info.max_exponent - info.digits, info.max_exponent, rng);
}

Distribution Extremes(Rng& rng) {
  const uint64_t seed = rng.Bits();
  if (rng.Chance(0.3)) {
    return Formula("extreme in some slices", [seed](Draw& draw) {
      Rng shared(seed + draw.slice);
      const auto regime = static_cast<Regime>(shared.Below(kRegimes));
      return DrawIn(regime, draw.dtype, shared, draw.rng);
    });
  }
  const int64_t number = rng.Below(kExtremeRegimes);
  return Formula(kRegimeNames.at(number), [=](Draw& draw) {
    return DrawIn(static_cast<Regime>(number), draw.dtype, Rng(seed), draw.rng);
  });
}

Distribution ExtremeFactors() {
  return Formula("extreme factors", [](Draw& draw) {
    if (draw.dtype == ACL_FLOAT16) return AnyMagnitude(draw.dtype, draw.rng);
    const int reach = Info(draw.dtype).max_exponent / 2 - 12;
    return WithExponent(draw.dtype, -reach, reach, draw.rng);
  });
}

double SubnormalSlack(aclDataType dtype, Real right) {
  const Real normal = SmallestNormal(dtype == ACL_DOUBLE ? ACL_DOUBLE : ACL_FLOAT);
  return std::fabs(right) < normal ? static_cast<double>(normal) : 0;
}

}  // namespace foothill::test
