#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"
#include "cpu/tile.h"

namespace foothill::cpu {

// The terms of one output row: an input row from `first` on for each weight. Its weights begin at
// number `weights`, and end where those of the next output row begin.
struct RowTerms {
  int64_t first;
  int64_t weights;
};

// Output rows, and those input rows [low, high) that are at hand. An output row with terms before
// `low` already holds their sum.
struct RowCombination {
  const RowTerms* terms = nullptr;  // for each output row, and one more
  const std::byte* weights = nullptr;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t low = 0;
  int64_t high = 0;
  Rows input;
  Rows output;
};

struct InterpolateKernels {
  void (*combine)(DType dtype, const RowCombination& block);
};

}  // namespace foothill::cpu
