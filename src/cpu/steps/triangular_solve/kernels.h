#pragma once

#include <cstdint>

#include "base/dtype.h"
#include "cpu/tile.h"

namespace foothill::cpu {

namespace matmul {

// Row by row, x = (x - known - a x) / diagonal, using what lies below the diagonal of a.
struct Substitution {
  Tile a;
  Rows x;
  Rows known;  // zeros if null
  int64_t columns = 0;
  bool unit_diagonal = false;
};

}  // namespace matmul

struct TriangularSolveKernels {
  void (*substitute)(const matmul::Substitution& work, DType dtype);
};

}  // namespace foothill::cpu
