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

// The sum of a Softmax functor's terms over the part of a row that has been read so far.
//
// Shifted terms are taken relative to an anchor: the multiple of 4 nearest the maximum so far. The
// sum is rescaled, and rounded, only when the anchor moves, and then it shrinks by e^4 or more.
// With the maximum itself as anchor, a slowly rising row would gather a rounding at every step.
//
// Other terms are summed as they are while the sum is moderate, and in their scaled form from then
// on.
template <class Functor, class V>
struct RunningSum {
  // For shifted terms, the maximum. For others, 1 if the sum is scaled and 0 if not.
  V level = V(Functor::kShifted ? -kInfinity : 0);
  CompensatedSum<V> total;

  FOOTHILL_MATH V Anchor() const {
    // Finite, so that a row may begin with -Inf.
    const V finite = Max(level, V(std::numeric_limits<ElementOf<V>>::lowest()));
    return Round(finite * V(0.25F)) * V(4);
  }

  // Makes room for terms of the level `other`.
  FOOTHILL_MATH void Raise(V other) {
    if constexpr (Functor::kShifted) {
      const V before = Anchor();
      level = Max(level, other);
      if constexpr (Functor::kOmitsPeak) {
        // The sum still counts where the whole factor would underflow.
        ScaleTwice(BoundedExp<Precision::kFull>((before - Anchor()) * V(0.5F)));
      } else {
        total.Scale(BoundedExp<Precision::kFull>(before - Anchor()));
      }
    } else {
      ScaleTwice(Where(other > level, Functor::template RootOfScale<V>(), V(1)));
      level = Max(level, other);
    }
  }

  // Prepares for adding the sum of another part, which has the level `other`.
  FOOTHILL_MATH void Admit(V other) {
    [[maybe_unused]] const V lesser = Min(level, other);
    Raise(other);
    // Each part omits its own peak, and together they omit only the greater.
    if constexpr (Functor::kOmitsPeak) total.Add(TermOf(lesser));
  }

  // The term of an element, for a functor that omits the peak.
  FOOTHILL_MATH V TermOf(V element) const {
    return Functor::template Term<Precision::kFull, V>({element - Anchor()});
  }

  // Scales a sum of unshifted terms that has grown beyond what is moderate.
  FOOTHILL_MATH void KeepModerate() {
    if constexpr (!Functor::kShifted) Raise(Where(Functor::IsModerate(total.sum), V(0), V(1)));
  }

  FOOTHILL_MATH void Merge(RunningSum other) {
    Admit(other.level);
    other.Raise(level);
    total.Add(other.total.sum);
    KeepModerate();
  }

  // The sum, with shifted terms relative to the maximum itself. Then a lone term gives exactly 1,
  // or 0 if it is omitted, and an infinite maximum gives NaN.
  template <Precision kPrecision>
  FOOTHILL_MATH V Sum() const {
    if constexpr (Functor::kShifted) {
      constexpr Precision kOfTerms = Functor::kOmitsPeak ? Precision::kFull : kPrecision;
      return total.sum / BoundedExp<kOfTerms>(level - Anchor());
    } else {
      return total.sum;
    }
  }

 private:
  FOOTHILL_MATH void ScaleTwice(V factor) {
    total.Scale(factor);
    total.Scale(factor);
  }
};

}  // namespace foothill::math
