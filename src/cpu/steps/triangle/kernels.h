#pragma once

#include "cpu/tile.h"
#include "plan/steps/triangle.h"

namespace foothill::cpu {

// The tiles may be the same.
using TriangleKernel = void (*)(const Tile& from, const Tile& to, const Triangle& triangle);

struct TriangleKernels {
  TriangleKernel (*find)(int element_bytes);
};

}  // namespace foothill::cpu
