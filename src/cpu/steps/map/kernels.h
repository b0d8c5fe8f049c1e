#pragma once

#include "base/dtype.h"
#include "cpu/tile.h"
#include "plan/steps/map.h"

namespace foothill::cpu {

// The block has one row.
using MapKernel = void (*)(const Map::Functor& functor, const Block& block);

struct MapKernels {
  // `dtype` is the inputs'. A functor on truth values takes BOOL, FLOAT, DOUBLE or INT64, and
  // gives BOOL. One on numbers takes its compute types, and gives null for a narrower dtype
  // unless it has a kernel that takes that as it is.
  MapKernel (*find)(const Map::Functor& functor, DType dtype);
};

}  // namespace foothill::cpu
