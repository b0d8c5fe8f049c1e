#pragma once

#include "cpu/kernels.h"

namespace foothill::cpu {

struct MovementKernels {};

}  // namespace foothill::cpu
