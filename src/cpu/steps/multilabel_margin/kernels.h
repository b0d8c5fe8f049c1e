#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"

namespace foothill::cpu {

// Writes the flags of one row, and returns the sum of its terms. It takes the targets up to the
// first that is no column.
using MarginKernel = double (*)(const std::byte* x, const int64_t* targets, std::byte* flags,
                                int64_t columns);

struct MultilabelMarginKernels {
  MarginKernel (*find)(DType dtype);
};

}  // namespace foothill::cpu
