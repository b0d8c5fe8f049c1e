#pragma once

#include <cstdint>

namespace foothill {

// y = (x - mean) rstd weight + bias, where each `length` elements of x, in row-major order, have
// one mean and one rstd = 1 / sqrt(variance + eps). The mean counts as 0 unless it `centres`.
// The inputs are x, weight and bias; an element of the last two serves the same number of x's, in
// turn, which divides `length`: they have the shape of x, or of its first axes. The outputs are y,
// mean and rstd. All but x and y may be empty. Unless it centres, each element of a run has a
// weight of its own, and all runs have the same ones.
struct Normalize {
  int64_t length = 1;
  bool centres = true;
  double eps = 0;
};

}  // namespace foothill
