#include "cpu/kernels/lookup.h"
#include "cpu/kernels/movement/lookup.h"

namespace foothill::cpu::FOOTHILL_ISA {

constinit const MovementKernels kMovement = {
    .gather = FindGather,
    .scatter = FindScatter,
    .triangle = FindTriangle,
    .stream = StreamRun,
    .find_outside = FindOutside,
    .iota = WriteIota,
};

}  // namespace foothill::cpu::FOOTHILL_ISA
