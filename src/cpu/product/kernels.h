#pragma once

#include "cpu/kernels.h"

namespace foothill::cpu {

struct ProductKernels {};

}  // namespace foothill::cpu
