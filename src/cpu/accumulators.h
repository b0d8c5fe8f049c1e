#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/dtype.h"
#include "cpu/tile.h"
#include "plan/steps/reduce.h"

// What the kernels that accumulate along axes share. Their elements are FLOAT, DOUBLE or INT64, and
// their totals of FLOAT are doubles.
namespace foothill::cpu {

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
  Rows factors = {};  // by which a dot product multiplies the input
};

struct AccumulatorKernels {
  void (*clear)(Accumulators& totals, int64_t slices);
  void (*rows)(const ReduceBlock& block, Accumulators& totals);
  void (*columns)(const ReduceBlock& block, Accumulators& totals);
  // `later` holds the folds of the elements that follow.
  void (*merge)(Accumulators& totals, const Accumulators& later, int64_t slices);
};

// A sum that is carried from block to block by Kahan's method.
struct KahanSum {
  double value = 0;
  double excess = 0;
};

}  // namespace foothill::cpu
