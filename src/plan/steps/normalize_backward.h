#pragma once

#include <cstdint>

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// The gradients of y = (x - mean) rstd weight + bias, where a run is all the axes of x from
// `first_axis` on. The inputs are the gradient of y, x, mean, rstd and weight. The outputs are the
// gradients of x, weight and bias. The mean is empty if the runs were not centred, and the weight
// and any output may be empty too.
//
// The others have the rank of x. The statistics have length 1 along the axes of a run. So do the
// weight and the gradients of weight and bias if there is `one_weight_per_run`, and otherwise they
// have length 1 along the other axes.
struct NormalizeBackward {
  static constexpr Traits kTraits = {.in_place = false};

  int first_axis = 0;
  bool one_weight_per_run = false;
  // So many neighbouring runs, each with its own weight, were normalised as one. They have the same
  // statistics.
  int64_t coupled = 1;
};

inline bool Fits(const Operands& x, const NormalizeBackward& kind) {
  if (!x.Count(5, 3) || x.in[1].Empty() || x.in[3].Empty()) return false;
  const Shape& shape = x.in[1].shape;
  Shape runs = shape;
  Shape run = shape;
  for (int axis = 0; axis < shape.rank; ++axis) {
    (axis < kind.first_axis ? run : runs).sizes[axis] = 1;
  }
  if (kind.coupled != 1 && (!kind.one_weight_per_run || runs.Count() % kind.coupled != 0))
    return false;
  const Shape& factors = kind.one_weight_per_run ? runs : run;
  const auto fits = [](const View& view, const Shape& its) {
    return view.Empty() || view.shape == its;
  };
  return x.in[0].shape == shape && fits(x.in[2], runs) && fits(x.in[3], runs) &&
         fits(x.in[4], factors) && fits(x.out[0], shape) && fits(x.out[1], factors) &&
         fits(x.out[2], factors);
}

}  // namespace foothill
