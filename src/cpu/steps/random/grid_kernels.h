#pragma once

#include "cpu/steps/random/kernels.h"

namespace foothill::cpu::FOOTHILL_ISA {

GridKernel FindGridKernel(DType dtype);

}  // namespace foothill::cpu::FOOTHILL_ISA
