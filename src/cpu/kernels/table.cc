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
    .rotate = FindRotate,
    .rowwise = FindRowwise,
    .select = {kSelectFloat, kSelectInt32, kSelectInt64},
    .random = FindRandom,
    .movement = kMovement,
    .reduction = kReduction,
    .product = kProduct,
    .fence = [] { hwy::FlushStream(); },
};

}  // namespace foothill::cpu::FOOTHILL_ISA
