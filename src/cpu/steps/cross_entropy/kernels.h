#pragma once

#include <cmath>
#include <cstddef>

#include "base/dtype.h"
#include "cpu/accumulators.h"

namespace foothill::cpu {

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
struct EntropyKernels {
  void (*find_maximum)(const Block& block, EntropySums* sums);
  void (*sum)(const Block& block, EntropySums* sums);
  // Writes the gradient, given the maximum and the rest.
  void (*emit)(const Block& block, const EntropySums* sums);
  // All of that for short rows, which are the columns of this block. It writes a row of losses, and
  // a row that is 1 where a loss is in range and 0 elsewhere.
  void (*transposed)(const Block& block, std::byte* losses, std::byte* in_range);
};

struct CrossEntropyKernels {
  const EntropyKernels& (*find)(DType compute_type);
};

}  // namespace foothill::cpu
