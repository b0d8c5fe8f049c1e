#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "base/view.h"
#include "math/exponential.h"
#include "math/softmax.h"
#include "plan/steps/kinds.h"
#include "plan/steps/map.h"
#include "plan/steps/movement.h"
#include "plan/steps/product.h"
#include "plan/steps/reduction.h"

namespace foothill {

// Sums a term along one axis, then computes each element from that sum. All operands have one
// shape, of rank 1 or more.
struct Softmax {
  using Functor = std::variant<math::Softmax, math::LogSoftmax, math::SoftmaxBackward,
                               math::LogSoftmaxBackward>;
  Functor functor;
  int axis = 0;
};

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

// Fills the output, in row-major order, with a random stream from its element `first` on.
struct Random {
  math::Exponential distribution;
  uint64_t seed = 0;
  uint64_t offset = 0;
  int64_t first = 0;
};

// What a back end runs. When it does, some output has elements, and an output either shares no byte
// with another operand or, if the traits allow it, is the very same view as an input. The
// elements of an output are distinct.
struct Step {
  using Kind = decltype(kMovementKinds + kMapKinds + Kinds<Softmax, KthValue, Random>() +
                        kReductionKinds + kProductKinds)::Variant;

  Kind kind;
  std::vector<View> inputs;   // read
  std::vector<View> outputs;  // written

  Traits traits() const {
    return std::visit(
        []<class Its>(const Its&) {
          if constexpr (requires { Its::kTraits; }) return Its::kTraits;
          return Traits();
        },
        kind);
  }
};

}  // namespace foothill
