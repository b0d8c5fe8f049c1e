#pragma once

#include "math/elementary.h"
#include "math/vocabulary.h"

namespace foothill::math {

// Turns a random word into an exponentially distributed number.
struct Exponential {
  // As in distributions::GridExponential.
  float scale = -1;
  float power = 1;

  template <class Word>
  FOOTHILL_MATH auto Apply(Word word) const {
    using V = decltype(FromUnsigned(word));
    const V uniform = MulAdd(FromUnsigned(word), V(0x1p-32F), V(0x1p-33F));
    // Below 1, so that the result is above 0.
    return LogOfNormal(Min(uniform, V(1 - 0x1p-24F))) * scale * power;
  }
};

}  // namespace foothill::math
