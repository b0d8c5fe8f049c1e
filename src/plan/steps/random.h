#pragma once

#include <cstdint>
#include <variant>

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

// What a Random step can draw. All but the first take their words, in order, from the keyed stream
// of math/philox.h. Two words make one of 64 bits, of which the first is the low half.
namespace foothill::distributions {

// Exponential numbers from the grid stream, from its element `first` on. The offset is a position
// in that stream, and the step has no inputs.
struct GridExponential {
  static constexpr DTypeSet kDTypes = kFloatTypes;
  // -1 / lambda is scale times power, a power of two that is 1 unless lambda is extreme.
  float scale = -1;
  float power = 1;
  int64_t first = 0;
};

// from + span u for a u in [0, 1), clamped to [least, most], which are values of the output's
// dtype. An element takes one word, or two in DOUBLE.
struct Uniform {
  static constexpr DTypeSet kDTypes = kRealTypes;
  double from = 0;
  double span = 1;
  double least = 0;
  double most = 1;
};

// A pair of elements takes two words, or four in DOUBLE.
struct Normal {
  static constexpr DTypeSet kDTypes = kRealTypes;
  double mean = 0;
  double deviation = 1;
};

// One of the `count` integers from `first` on, converted as by Copy. An element takes two words, or
// four if the range is wide, so that no chance is off by more than one part in 2^32.
struct Integers {
  static constexpr DTypeSet kDTypes = kRealTypes | kIntegerTypes | DTypeSet{DType::kBool};
  constexpr bool IsWide() const { return count >> 32 != 0; }

  int64_t first = 0;
  uint64_t count = 1;
};

// A byte takes eight words. Its bit i is set if word i is at least the threshold.
struct PackedBits {
  static constexpr DTypeSet kDTypes = {DType::kUint8};
  uint32_t threshold = 0;
};

}  // namespace foothill::distributions

namespace foothill {

// Fills the output with random numbers, in row-major order. There are no inputs, or else two INT64
// elements, which are added to the seed and to the offset each time that the step runs.
struct Random {
  static constexpr Traits kTraits = {.in_place = false};
  using Distribution =
      std::variant<distributions::GridExponential, distributions::Uniform, distributions::Normal,
                   distributions::Integers, distributions::PackedBits>;

  Distribution distribution;
  uint64_t seed = 0;
  uint64_t offset = 0;
};

inline bool Fits(const Operands& x, const Random& random) {
  for (const View& input : x.in) {
    if (input.dtype != DType::kInt64 || input.shape.Count() != 1) return false;
  }
  const bool keyed = !std::holds_alternative<distributions::GridExponential>(random.distribution);
  const DTypeSet dtypes =
      std::visit([]<class Its>(const Its&) { return Its::kDTypes; }, random.distribution);
  return (x.Count(0, 1) || (keyed && x.Count(2, 1))) && dtypes.Contains(x.out[0].dtype);
}

}  // namespace foothill
