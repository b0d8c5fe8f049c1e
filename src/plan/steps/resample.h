#pragma once

#include "plan/steps/traits.h"

namespace foothill {

// Stretches or shrinks the last two axes: element i of one comes from element floor(i in / out).
struct Resample {
  static constexpr Traits kTraits = {.in_place = false};
};

}  // namespace foothill
