#pragma once

#include <limits>

#include "math/elementary.h"
#include "math/vocabulary.h"

namespace foothill::math {

// Kahan's sum: its error does not grow with the number of terms.
template <class V>
struct CompensatedSum {
  V sum = V(0);
  V excess = V(0);  // of `sum` over the true sum

  FOOTHILL_MATH void Add(V term) {
    const V corrected = term - excess;
    const V next = sum + corrected;
    const V error = (next - sum) - corrected;
    // An infinite sum stays infinite, where its error would turn it into NaN.
    excess = Where(next - next == V(0), error, V(0));
    sum = next;
  }

  FOOTHILL_MATH void Scale(V factor) {
    sum = sum * factor;
    excess = excess * factor;
  }
};

// The sum of a Rowwise functor's terms over the part of a row that has been read so far.
//
// Shifted terms are taken relative to an anchor: the multiple of 4 nearest the maximum so far. The
// sum is rescaled, and rounded, only when the anchor moves, and then it shrinks by e^4 or more.
// With the maximum itself as anchor, a slowly rising row would gather a rounding at every step.
template <class Functor, class V>
struct RunningSum {
  V maximum = V(-kInfinity);
  CompensatedSum<V> total;

  FOOTHILL_MATH V Anchor() const {
    // Finite, so that a row may begin with -Inf.
    const V finite = Max(maximum, V(std::numeric_limits<ElementOf<V>>::lowest()));
    return Round(finite * V(0.25F)) * V(4);
  }

  // Makes room for elements up to `peak`.
  FOOTHILL_MATH void Raise(V peak) {
    if constexpr (Functor::kShifted) {
      const V before = Anchor();
      maximum = Max(maximum, peak);
      total.Scale(BoundedExp<Precision::kFull>(before - Anchor()));
    }
  }

  FOOTHILL_MATH void Merge(RunningSum other) {
    Raise(other.maximum);
    other.Raise(maximum);
    total.Add(other.total.sum);
  }

  // The sum relative to the maximum itself. It is exactly 1 for a lone term, and NaN if the maximum
  // is infinite.
  template <Precision kPrecision>
  FOOTHILL_MATH V Sum() const {
    if constexpr (Functor::kShifted) {
      return total.sum / Functor::template Term<kPrecision, V>({maximum - Anchor()});
    } else {
      return total.sum;
    }
  }
};

}  // namespace foothill::math
