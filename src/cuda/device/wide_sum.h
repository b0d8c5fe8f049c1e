#pragma once

#include <cmath>

#include "cuda/device/elements.h"
#include "plan/steps/reduce.h"

namespace foothill::cuda {

// A sum of doubles that keeps its rounding errors (Knuth's two-sum). It is also taken of scaled
// terms, in case it overflows on the way.
struct WideSum {
  static FOOTHILL_DEVICE WideSum Of(double term) { return {term, 0, term * kOverflowScale}; }

  friend FOOTHILL_DEVICE WideSum operator+(const WideSum& a, const WideSum& b) {
    const double sum = a.high + b.high;
    const double from_b = sum - a.high;
    const double error = (a.high - (sum - from_b)) + (b.high - from_b);
    return {sum, (a.low + b.low) + error, a.scaled + b.scaled};
  }

  FOOTHILL_DEVICE bool Overflows() const { return !(std::fabs(high + low) < HUGE_VAL); }
  FOOTHILL_DEVICE double Over(double divisor) const {
    return Overflows() ? scaled / divisor / kOverflowScale : (high + low) / divisor;
  }
  FOOTHILL_DEVICE double Value() const {
    return Overflows() ? scaled / kOverflowScale : high + low;
  }

  double high = 0;
  double low = 0;
  double scaled = 0;
};

// For ScanLines.
struct WideSumming {
  using State = WideSum;
  FOOTHILL_DEVICE State Join(const State& a, const State& b) const { return a + b; }
};

}  // namespace foothill::cuda
