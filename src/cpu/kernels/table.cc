#include <hwy/cache_control.h>

#include "cpu/kernels/lookup.h"

#define FOOTHILL_QUOTE(name) #name
#define FOOTHILL_NAME_OF(isa) FOOTHILL_QUOTE(isa)

namespace foothill::cpu::FOOTHILL_ISA {

// Constant data: no code of this instruction set may run before the processor is known to have it.
extern constinit const Kernels kKernels = {
    .instruction_set = FOOTHILL_NAME_OF(FOOTHILL_ISA),
    .copy = FindCopy,
    .convert = FindConvert,
    .map = FindMap,
    .rope = FindRope,
    .softmax = FindSoftmax,
    .kth_value = {kKthValueFloat, kKthValueInt32, kKthValueInt64},
    .random = FindRandom,
    .movement = kMovement,
    .reduction = kReduction,
    .matmul = kMatmul,
    .fence = [] { hwy::FlushStream(); },
};

}  // namespace foothill::cpu::FOOTHILL_ISA
