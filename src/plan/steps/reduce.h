#pragma once

#include <cstdint>

#include "base/dtype.h"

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

}  // namespace foothill
