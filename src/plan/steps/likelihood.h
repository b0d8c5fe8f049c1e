#pragma once

#include <cstdint>

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// The losses -weight[target] x[target] of samples, or 0 where the target is `ignored`. The inputs
// are x, the targets and the weights. x has the axes of the targets, and then that of the classes.
// The outputs are the loss and the sum of the samples' weights, which has rank 0. If a target is
// neither ignored nor a class, the step writes nothing and the launch fails.
struct Likelihood {
  static constexpr Traits kTraits = {.in_place = false, .reads_part = true};

  enum class Form {
    kEach,  // the loss has the shape of the targets, and the sum of the weights counts as 0
    kMean,  // the sum of the losses, divided by that of the weights
    kSum,
  };

  Form form = Form::kEach;
  int64_t ignored = 0;
};

inline bool Fits(const Operands& x, const Likelihood& kind) {
  if (!x.Count(3, 2)) return false;
  const Shape& samples = x.in[1].shape;
  return x.in[0].shape.rank == samples.rank + 1 && x.in[0].shape.Without(samples.rank) == samples &&
         x.in[2].shape == Shape::Of({x.in[0].shape[samples.rank]}) &&
         x.in[2].dtype == x.in[0].dtype && x.out[1].shape.rank == 0 &&
         x.out[0].shape == (kind.form == Likelihood::Form::kEach ? samples : Shape());
}

}  // namespace foothill
