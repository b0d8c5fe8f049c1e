#pragma once

#include "base/dtype.h"
#include "cpu/accumulators.h"

namespace foothill::cpu {

struct ScanKernels {
  const AccumulatorKernels& (*find)(DType compute_type);
};

}  // namespace foothill::cpu
