#pragma once

#include <algorithm>
#include <cstdint>

#include "plan/steps/operands.h"

namespace foothill {

// y = (x - mean) rstd weight + bias, where each `length` elements of x, in row-major order, have
// one mean and one rstd = 1 / sqrt(variance + eps). The mean counts as 0 unless it `centres`.
// The inputs are x, weight and bias; an element of the last two serves the same number of x's, in
// turn, which divides `length`: they have the shape of x, or of its first axes. The outputs are y,
// mean, rstd and, if there is a fourth, the variance. All but x may be empty. Unless it
// centres, each element of a run has a weight of its own, and all runs have the same ones.
//
// Two further inputs may give the mean and the rstd of each run. They have the shape of the first
// axes of x, as has the bias, and rstd has the compute type. There is then no weight, and y is the
// only output that is not empty.
struct Normalize {
  int64_t length = 1;
  bool centres = true;
  double eps = 0;
};

// Whether the elements along the first axis lie side by side, and are enough for vectors. If they
// are the runs of a step that computes in FLOAT, the CPU takes them as columns, with no copy.
inline bool RunsAreColumns(const View& x) { return x.strides[0] == 1 && x.shape[0] >= 8; }

inline bool Fits(const Operands& x, const Normalize& normalize) {
  if (!(x.Count(3, 3) || x.Count(3, 4) || x.Count(5, 3)) || normalize.length < 1 ||
      !(x.out[0].Empty() || x.AgreeBeside(0)))
    return false;
  const auto has_one_for_each_run = [&](const View& view) {
    return view.Empty() || view.shape.Count() * normalize.length == x.in[0].shape.Count();
  };
  return std::all_of(x.out.begin() + 1, x.out.end(), has_one_for_each_run) &&
         std::all_of(x.in.begin() + 3, x.in.end(), has_one_for_each_run) &&
         (normalize.centres || x.out[1].Empty());
}

}  // namespace foothill
