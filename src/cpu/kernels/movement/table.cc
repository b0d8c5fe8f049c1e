#include "cpu/kernels/lookup.h"
#include "cpu/movement/kernels.h"

namespace foothill::cpu::FOOTHILL_ISA {

constinit const MovementKernels kMovement = {};

}  // namespace foothill::cpu::FOOTHILL_ISA
