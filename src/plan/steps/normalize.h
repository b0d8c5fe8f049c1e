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

// The shape of x in which each run is whole axes. A run may take part of one axis, which is then
// split in two.
struct RunAxes {
  RunAxes(const View& x, const Normalize& normalize)
      : shape(x.shape), split(x.shape), first(x.shape.rank) {
    int64_t rest = normalize.length;
    while (rest > 1 && rest % shape[first - 1] == 0) rest /= shape[--first];
    fits = rest == 1 || shape.rank < kMaxRank;
    if (rest == 1 || !fits) return;
    split = x.Unsqueeze(first).shape;
    split.sizes[first - 1] /= rest;
    split.sizes[first] = rest;
  }

  // An operand that has the shape of x, or of its first axes, in that shape.
  View Arrange(View view) const {
    if (view.Empty()) return view;
    while (view.shape.rank < shape.rank) view = view.Unsqueeze(view.shape.rank);
    return *view.BroadcastTo(shape).Reshape(split);
  }

  Shape shape;
  Shape split;
  int first;  // of a run's axes
  bool fits;  // false if x has no room for the further axis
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
