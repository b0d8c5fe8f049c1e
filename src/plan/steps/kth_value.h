#pragma once

#include <cstdint>

#include "plan/steps/operands.h"

namespace foothill {

// Picks one element by its place in ascending order: NaN last, ties by position, -0 equal to +0.
// Along an axis, the outputs are the values and their INT64 positions, in the input's shape with
// that axis of length 1. Over the whole tensor, which may be empty, the one output is the value.
struct KthValue {
  enum class Rule {
    kMedian,     // the lower middle, or the first NaN if there is one
    kNanMedian,  // the lower middle of what is not NaN, or the first NaN if all is
    kPlace,      // the element at `place`, counted from 0
  };
  static constexpr int kWholeTensor = -1;

  Rule rule = Rule::kMedian;
  int axis = kWholeTensor;
  int64_t place = 0;

  // The place that the rule asks for among `count` elements, of which `numbers` are not NaN.
  constexpr int64_t PlaceAmong(int64_t count, int64_t numbers) const {
    if (rule == Rule::kPlace) return place;
    if (rule == Rule::kMedian && numbers < count) return numbers;
    return (numbers - 1) / 2;  // 0 if there is no number
  }
};

inline bool Fits(const Operands& x, const KthValue& kth_value) {
  if (kth_value.axis == KthValue::kWholeTensor)
    return x.Count(1, 1) && x.OneDType() && x.out[0].shape.Count() == 1;
  return x.Count(1, 2) && x.OneDType() && x.HasAxis(kth_value.axis) &&
         x.AgreeBeside(1U << kth_value.axis) && x.out[1].shape == x.out[0].shape;
}

}  // namespace foothill
