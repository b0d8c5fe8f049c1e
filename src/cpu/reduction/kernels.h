#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "cpu/kernels.h"

// The kernels of the step kinds in plan/steps/reduction.h. Their elements are FLOAT, DOUBLE or
// INT64, and their totals of FLOAT are doubles.
namespace foothill::cpu {

// The type in which elements are folded.
constexpr DType WideType(DType compute_type) {
  return compute_type == DType::kInt64 ? DType::kInt64 : DType::kDouble;
}

// No sum of finite doubles overflows once each is multiplied by this.
inline constexpr double kOverflowScale = 0x1p-64;

// How far the folds of neighbouring slices have come, in the wide type.
struct alignas(64) Accumulators {
  static constexpr int64_t kMaxSlices = 2048;

  std::array<std::byte, 8 * kMaxSlices> values;
  std::array<std::byte, 8 * kMaxSlices> extras;  // a sum's rounding error, or a maximum's position
};

// The next elements of some slices, which are its rows or its columns.
struct ReduceBlock {
  int64_t rows = 1;
  int64_t columns = 1;
  Rows input;
  Rows output;                       // of a scan
  int64_t position = 0;              // along the slices
  double power = 0;                  // of a norm
  const double* divisors = nullptr;  // of a scaled norm, for each slice
  // A scan of DOUBLE sums its huge elements apart from the others, times kOverflowScale.
  Accumulators* huge = nullptr;
};

struct AccumulatorKernels {
  void (*clear)(Accumulators& totals, int64_t slices);
  void (*rows)(const ReduceBlock& block, Accumulators& totals);
  void (*columns)(const ReduceBlock& block, Accumulators& totals);
  // `later` holds the folds of the elements that follow. Null for a scan.
  void (*merge)(Accumulators& totals, const Accumulators& later, int64_t slices);
};

// A sum that is carried from block to block by Kahan's method.
struct KahanSum {
  double value = 0;
  double excess = 0;
};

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

struct NormalizeKernels {
  // The greatest magnitude of a weight that `emit` takes for runs that are not centred.
  static constexpr double LargestWeight(bool in_double) { return in_double ? 0x1p200 : 0x1p20; }

  // Adds to the sums. If the block `starts` the runs, it first picks shifts and clears the sums.
  void (*measure)(const NormalizeBlock& block, bool starts, Moments* moments);
  void (*emit)(const NormalizeBlock& block, const Moments* moments);
  double (*largest_magnitude)(const std::byte* row, int64_t count);  // of what is not NaN
};

// What is known of one row of a CrossEntropy step, whose logits are x.
struct EntropySums {
  double maximum = -HUGE_VAL;
  double peaks = 0;  // how many logits equal the maximum
  KahanSum others;   // of the other logits' terms, as LogSoftmax has them
  KahanSum labels;
  KahanSum distances;  // of label (maximum - x)
  double rest = 0;     // the sum of exp(x - maximum), less 1
};

// Each row of a block has its EntropySums. The inputs are the logits and the labels.
struct CrossEntropyKernels {
  void (*find_maximum)(const Block& block, EntropySums* sums);
  void (*sum)(const Block& block, EntropySums* sums);
  // Writes the gradient, given the maximum and the rest.
  void (*emit)(const Block& block, const EntropySums* sums);
  // All of that for short rows, which are the columns of this block. It writes a row of losses, and
  // a row that is 1 where a loss is in range and 0 elsewhere.
  void (*transposed)(const Block& block, std::byte* losses, std::byte* in_range);
};

// Some rows and columns of the output of one plane.
struct PoolBlock {
  static constexpr int64_t kSlack = 16;

  Rows plane;
  int64_t height = 1;
  int64_t width = 1;
  Rows output;
  int64_t first_row = 0;
  int64_t rows = 1;
  int64_t first_column = 0;
  int64_t columns = 1;
  // A cell for each column that the windows span, and kSlack more. Those of the padding hold 0 for
  // an average and -Inf for a maximum.
  double* line = nullptr;
  const double* shares = nullptr;  // PoolShare for each column
};

// One side's factor in the reciprocal of the count that the average at `index` is divided by.
inline double PoolShare(const Pool& pool, int side, int64_t index, int64_t size) {
  if (!pool.averages) return 1;
  if (pool.divisor != 0) return side == 0 ? 1 / static_cast<double>(pool.divisor) : 1;
  const Pool::Side& its = pool.sides[side];
  const int64_t margin = pool.counts_padding ? its.padding : 0;
  const int64_t start = index * its.stride - its.padding;
  return 1 /
         static_cast<double>(std::min(start + its.taps, size + margin) - std::max(start, -margin));
}

// Sorts few keys by counting, for each, those that come before it.
template <class Key>
struct CountingSort {
  static constexpr int64_t kMost = 256;

  int64_t most;  // keys for which it beats a radix sort
  // `keys` has room for kMost.
  void (*sort)(const Key* keys, int64_t count, int64_t* positions);
};

struct ReductionKernels {
  // `elements` is the computed type or, for the rows of a sum in FLOAT, any that is computed so.
  const AccumulatorKernels& (*reduce)(const Reduce& reduce, DType elements);
  // The same fold with scaled elements of the computed type, which is FLOAT or DOUBLE. A sum
  // multiplies them by kOverflowScale, and a norm with a finite power divides them by the divisors.
  const AccumulatorKernels& (*scaled_reduce)(const Reduce& reduce);
  // Whether the totals, which are doubles, are all finite and of magnitude `least` or more.
  bool (*all_finite)(const Accumulators& totals, int64_t slices, double least);
  const AccumulatorKernels& (*scan)(DType compute_type);
  const NormalizeKernels& (*normalize)(bool centres, DType compute_type);
  const CrossEntropyKernels& (*cross_entropy)(DType compute_type);
  void (*pool)(const Pool& pool, DType dtype, const PoolBlock& block);
  const CountingSort<int32_t>& sort32;
  const CountingSort<int64_t>& sort64;
};

}  // namespace foothill::cpu
