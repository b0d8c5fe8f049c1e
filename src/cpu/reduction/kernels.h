#pragma once

#include "cpu/kernels.h"

namespace foothill::cpu {

struct ReductionKernels {};

}  // namespace foothill::cpu
