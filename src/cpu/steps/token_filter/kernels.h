#pragma once

#include <cstdint>

namespace foothill::cpu {

// Every count here is a multiple of this, so rows are padded with -Inf.
inline constexpr int64_t kTokenStep = 64;

// These read NaN as +Inf. The weight of a logit x is exp(x - greatest), or 1 if the two are equal.
struct TokenFilterKernels {
  // Sets maxima[g] to the greatest value whose position is g modulo `groups`.
  void (*group_maxima)(const float* values, int64_t count, int64_t groups, float* maxima);
  // Lists the positions of the values from `bound` up, and returns how many there are. `positions`
  // has room for `count`.
  int64_t (*sift)(const float* values, int64_t count, float bound, int32_t* positions);
  // The total weight of the logits from `bound` up.
  double (*mass)(const float* logits, int64_t count, float greatest, float bound);
  // Replaces each number of `noise` by the weight of its logit over |noise| + eps.
  void (*score)(const float* logits, int64_t count, float greatest, float eps, float* noise);
};

}  // namespace foothill::cpu
