#pragma once

#include <array>
#include <cstdint>

#include "base/dtype.h"
#include "plan/steps/kinds.h"

namespace foothill {

enum class ReduceOp {
  kSum,     // divided by `number`, unless it is computed in INT64
  kNorm,    // with `number` as the power; not in INT64
  kArgMax,  // along one axis: the position of the first NaN, or else of the first maximum
};

// Folds the input, which is not empty, along some axes. The output has its shape with those axes
// of length 1. The elements are first converted to `compute_type`: FLOAT, DOUBLE or INT64.
struct Reduce {
  ReduceOp op = ReduceOp::kSum;
  uint32_t axes = 0;  // a bit for each
  DType compute_type = DType::kFloat;
  double number = 1;
};

// Running sums along an axis, of elements that are first converted as in Reduce.
struct Scan {
  int axis = 0;
  DType compute_type = DType::kFloat;
};

// Gives the positions that sort each slice along an axis. NaN is greatest, -0 equals +0, and ties
// keep their order. A second output, of working space, is needed for more than kShort elements
// along the axis: dense INT64 rows of kWords for each, and a row for each slice sorted at once.
struct Sort {
  static constexpr int64_t kShort = int64_t{1} << 16;
  static constexpr int64_t kWords = 4;

  int axis = 0;
  bool descending = false;
};

// y = (x - mean) rstd weight + bias, where each `length` elements of x, in row-major order, have
// one mean and one rstd = 1 / sqrt(variance + eps). The mean counts as 0 unless it `centres`.
// The inputs are x, weight and bias; an element of the last two serves the same number of x's, in
// turn, which divides `length`. The outputs are y, mean and rstd. All but x and y may be empty.
// Unless it centres, each element of a run has a weight of its own, and all runs have the same
// ones.
struct Normalize {
  int64_t length = 1;
  bool centres = true;
  double eps = 0;
};

// The inputs are logits and labels, and the outputs are softmax(logits) - labels and the loss
// -Σ labels ln softmax(logits) of each row. All but the loss are matrices of one shape.
struct CrossEntropy {
  DType compute_type = DType::kFloat;  // or DOUBLE
};

// The maximum or the average of each window over the last two axes. The input is FLOAT or DOUBLE,
// and the elements of a row are adjacent.
struct Pool {
  static constexpr Traits kTraits = {.in_place = false};
  static constexpr int64_t kWidest = int64_t{1} << 18;  // the most columns that a window spans

  struct Side {
    int64_t taps = 1;
    int64_t stride = 1;
    int64_t padding = 0;
    int64_t dilation = 1;  // 1 for an average

    constexpr int64_t Span() const { return (taps - 1) * dilation + 1; }
  };
  std::array<Side, 2> sides;  // down and across
  bool averages = false;
  bool counts_padding = false;
  int64_t divisor = 0;  // in place of the count, unless 0
};

inline constexpr Kinds<Reduce, Scan, Sort, Normalize, CrossEntropy, Pool> kReductionKinds;

}  // namespace foothill
