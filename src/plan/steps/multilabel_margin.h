#pragma once

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// The inputs are scores x and INT64 targets, and the outputs are flags and a loss for each row. All
// but the losses are matrices of one shape with dense rows, and x and the flags are both FLOAT or
// both DOUBLE. A row's labels are its targets before the first -1, and their flags are 1. Its loss
// is the sum of max(0, 1 - x[label] + x[other]) over its labels and the columns whose flag is 0,
// divided by the number of columns. If a target is neither -1 nor a column, the step writes nothing
// and the launch fails.
struct MultilabelMargin {
  static constexpr Traits kTraits = {.in_place = false};
};

inline bool Fits(const Operands& x, const MultilabelMargin& /*kind*/) {
  if (!x.Count(2, 2) || x.rank() != 2) return false;
  const Shape& shape = x.out[0].shape;
  const auto has_dense_rows = [&](const View& view) {
    return shape[1] == 1 || view.strides[1] == 1;
  };
  return Operands::AllHave(x.in, shape) && x.out[1].shape == shape.Without(1) && x.OneDType() &&
         x.in[1].dtype == DType::kInt64 && std::all_of(x.in.begin(), x.in.end(), has_dense_rows) &&
         has_dense_rows(x.out[0]);
}

}  // namespace foothill
