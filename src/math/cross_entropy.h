#pragma once

#include "math/softmax.h"
#include "math/vocabulary.h"

// The cross entropy of a row of logits x, whose maximum is m. With `rest` the sum of exp(x - m)
// over all elements but one greatest, the loss is Σ label (m - x) + ln(1 + rest) Σ label.
namespace foothill::math {

// Whether nothing that matters to the loss has overflowed or underflowed in a sum of type T.
template <class T, class V>
FOOTHILL_MATH auto IsLossInRange(V loss, V distances, V labels, V rest) {
  const V least = As<V>(Format<T>::kSmallestNormal * 0x1p36);
  const auto tiny_distances = (Abs(distances) > V(0)) & (Abs(distances) < least);
  const auto tiny_labels = (Abs(labels) > V(0)) & (Abs(labels) < least);
  const auto magnified_rest = (Abs(labels) > V(2)) & (rest < least);
  return (Abs(loss) < V(kInfinity)) & !(tiny_distances | tiny_labels | magnified_rest);
}

// softmax(x) - label.
template <class V>
class CrossEntropyGradient {
 public:
  FOOTHILL_MATH explicit CrossEntropyGradient(V rest)
      : factor_(V(1 / LogSoftmax::kUnit) / (rest + V(1))),
        dominant_(Where(rest < V(1), V(0), V(kNaN))),
        complement_(rest / (rest + V(1))) {}

  // `shifted` is x - m. A probability above 1/2 would cancel against a label of 1.
  FOOTHILL_MATH V operator()(V shifted, V label) const {
    const V term = LogSoftmax::Term<Precision::kFull, V>({shifted});
    return Where((shifted == dominant_) & (label == V(1)), V(0) - complement_,
                 MulAdd(term, factor_, -label));
  }

 private:
  V factor_;
  V dominant_;  // the shifted logit whose probability is above 1/2, or NaN
  V complement_;
};

}  // namespace foothill::math
