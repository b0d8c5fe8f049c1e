#pragma once

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// Stretches or shrinks the last two axes: element i of one comes from element floor(i in / out).
struct Resample {
  static constexpr Traits kTraits = {.in_place = false};
};

inline bool Fits(const Operands& x, const Resample& /*resample*/) {
  return x.Count(1, 1) && x.AgreeBeforePlanes() && x.OneDType();
}

}  // namespace foothill
