#pragma once

#include <array>
#include <cstdint>

#include "base/dtype.h"
#include "cpu/tile.h"

namespace foothill::cpu {

// Rows of a Rope step. Partners lie at one place of the two parts if `pairs` is false, and side
// by side in the first part if it is true.
struct RopeBlock {
  enum Operand { kOut, kX, kCos, kSin, kOperands };

  bool pairs = false;
  bool transposed = false;
  int64_t rows = 1;
  int64_t columns = 1;
  std::array<std::array<Rows, kOperands>, 2> parts;
};
using RopeKernel = void (*)(const RopeBlock& block);

struct RopeKernels {
  RopeKernel (*find)(DType dtype);  // FLOAT or DOUBLE
};

}  // namespace foothill::cpu
