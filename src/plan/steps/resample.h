#pragma once

#include <array>
#include <cstdint>

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// How element i of a resized axis follows from the elements of the original axis. An element beyond
// either end stands for the one at that end, except that the antialiasing filters leave it out.
struct Resizing {
  enum class Filter : uint8_t {
    kRatio,         // element floor(i original / resized), without any rounding
    kNearest,       // element floor(i step), where the product is a float
    kNearestExact,  // element floor((i + 1/2) step), likewise
    // These interpolate at (i + 1/2) step - 1/2, or at i step if the corners are aligned.
    kLinear,
    kCubic,  // Keys's kernel with a = -0.75
    // These are centred on (i + 1/2) step - 1/2, widened by a step above 1, and sum to 1.
    kAntialiasedLinear,
    kAntialiasedCubic,  // with a = -0.5
  };

  constexpr bool IsNearest() const { return filter <= Filter::kNearestExact; }

  Filter filter = Filter::kRatio;
  bool aligns_corners = false;
  double step = 1;  // finite and not negative
};

// Resizes the last three axes with nearest filters, and so keeps the bits of any dtype.
struct Resample {
  static constexpr Traits kTraits = {.in_place = false};
  std::array<Resizing, 3> sides;
};

inline bool Fits(const Operands& x, const Resample& resample) {
  for (const Resizing& side : resample.sides) {
    if (!side.IsNearest()) return false;
  }
  return x.Count(1, 1) && x.rank() >= 3 && x.AgreeBeside(7U << (x.rank() - 3)) && x.OneDType() &&
         !x.in[0].Empty();
}

}  // namespace foothill
