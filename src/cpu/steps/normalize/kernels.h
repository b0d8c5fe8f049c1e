#pragma once

#include <array>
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

// y = (x - mean) rstd + bias, where each row has one of each. The bias may be null.
struct GivenStatistics {
  const double* mean = nullptr;
  const double* rstd = nullptr;
  const double* bias = nullptr;
};
using StandardizeKernel = void (*)(const Block& block, const GivenStatistics& statistics);

// What is known of one run of a NormalizeBackward step. Here g is the gradient of y, times the
// block's weights if it has any.
struct RunGradient {
  double mean = 0;
  double rstd = 0;
  double weight = 1;
  double gain = 1;  // what g is multiplied by before the sums correct it
  KahanSum sum;     // of g
  KahanSum moment;  // of g (x - mean)
};

// Each row has its RunGradient. What is left out is null.
struct GradientBlock {
  double share = 1;  // 1 / the length of a run
  bool centres = true;
  int64_t rows = 1;
  int64_t columns = 1;
  Rows dy = {}, x = {}, dx = {};
  // These have an element for each column.
  const std::byte* weight = nullptr;
  std::byte* weight_sums = nullptr;
  std::byte* bias_sums = nullptr;
};

struct GradientKernels {
  void (*measure)(const GradientBlock& block, RunGradient* runs);  // adds to their sums
  // Writes dx, and adds to the columns' sums.
  void (*emit)(const GradientBlock& block, const RunGradient* runs);
  void (*sum_rows)(const Tile& tile, double* sums);  // the rows are dense
};

// What is known of neighbouring runs of floats that lie side by side, as columns.
struct alignas(64) ColumnRuns {
  static constexpr int64_t kMost = 256;

  std::array<double, kMost> origin, sum, moment;
  std::array<float, kMost> mean, rest, rstd, slope, scale, shift;
};

// The first input is x, and the second is dy.
struct ColumnKernels {
  using Kernel = void (*)(const Block& block, ColumnRuns& runs);

  Kernel measure;           // adds x - origin to the sum, and its square to the moment
  Kernel emit;              // (x - mean - rest) scale + shift
  Kernel measure_gradient;  // adds dy to the sum, and dy (x - mean) to the moment
  Kernel emit_gradient;     // (dy - shift + (x - mean) rstd slope) scale
};

// Centred runs of a few floats, each in a lane of its own.
struct alignas(64) TinyRuns {
  static constexpr int64_t kMost = 256;
  static constexpr int64_t kMostAtOnce = 16;  // that a kernel has in its vectors
  static constexpr int64_t kLongest = 8;
  template <class T>
  using Lanes = std::array<T, kMost>;

  std::array<Lanes<float>, kLongest> elements, weights, biases;
  Lanes<double> mean, rstd, variance;
  int64_t length;
  int64_t repeats;  // neighbours that share a weight and a bias
  double eps;
};

struct NormalizeKernels {
  // `elements` is the compute type, or BFLOAT16 for centred runs whose neighbours share their
  // factors. The factors are then floats.
  const MomentKernels& (*find)(bool centres, DType elements);
  const GradientKernels& (*find_gradients)(DType elements);
  StandardizeKernel (*find_standardize)(DType dtype);  // of x and y
  ColumnKernels columns;
  void (*tiny)(TinyRuns& runs, int64_t count);  // y takes the place of x
};

}  // namespace foothill::cpu
