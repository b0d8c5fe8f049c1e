#pragma once

#include <cstdint>

#include "base/dtype.h"
#include "cpu/accumulators.h"
#include "plan/steps/reduce.h"

namespace foothill::cpu {

struct ReduceKernels {
  // `elements` is the computed type or, for the rows of a sum in FLOAT, any that is computed so.
  // For an extreme in INT64 it may be any integer type or BOOL, and the totals then have it too.
  const AccumulatorKernels& (*find)(const Reduction& reduce, DType elements);
  // The same fold with scaled elements of the computed type, which is FLOAT or DOUBLE. A sum
  // multiplies them by kOverflowScale, and a norm with a finite power divides them by the divisors.
  const AccumulatorKernels& (*find_scaled)(const Reduction& reduce);
  // Whether the totals, which are doubles, are all finite and of magnitude `least` or more.
  bool (*all_finite)(const Accumulators& totals, int64_t slices, double least);
  // Writes the sums of whole columns of a few floats, over the divisor, to the block's output.
  // Returns whether they are all finite.
  bool (*sum_short_columns)(const ReduceBlock& block, float divisor);
  // Sums the floats that are not NaN.
  const AccumulatorKernels& nan_sum;
  // Sums the products of rows and their factors, whose type is one that is computed in FLOAT.
  const AccumulatorKernels& (*find_dot)(DType elements);
};

}  // namespace foothill::cpu
