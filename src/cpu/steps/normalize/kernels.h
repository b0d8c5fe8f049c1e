#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"
#include "cpu/accumulators.h"

namespace foothill::cpu {

// What is known of one run of a Normalize step.
struct Moments {
  double shift = 0;  // what is subtracted from each element before it is summed
  KahanSum sum;
  KahanSum squares;
  double offset = 0;  // of the mean from the shift
  double rstd = 0;
};

// Each row has its Moments. A weight or bias that is left out is null.
struct NormalizeBlock {
  int64_t rows = 1;
  int64_t columns = 1;
  Rows x, weight, bias, y;
  int64_t repeats = 1;  // neighbours that share a weight and a bias
  int64_t phase = 0;    // how many of the first such lie before the block
  bool bypass_cache = false;
};

struct MomentKernels {
  // The greatest magnitude of a weight that `emit` takes for runs that are not centred.
  static constexpr double LargestWeight(bool in_double) { return in_double ? 0x1p200 : 0x1p20; }

  // Adds to the sums. If the block `starts` the runs, it first picks shifts and clears the sums.
  void (*measure)(const NormalizeBlock& block, bool starts, Moments* moments);
  void (*emit)(const NormalizeBlock& block, const Moments* moments);
  double (*largest_magnitude)(const std::byte* row, int64_t count);  // of what is not NaN
};

struct NormalizeKernels {
  const MomentKernels& (*find)(bool centres, DType compute_type);
};

}  // namespace foothill::cpu
