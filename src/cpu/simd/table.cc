#include <hwy/cache_control.h>

#include "cpu/kernels.h"
#include "cpu/steps/copy/kernels.h"

#define FOOTHILL_QUOTE(name) #name
#define FOOTHILL_NAME_OF(isa) FOOTHILL_QUOTE(isa)
#define FOOTHILL_EXTERN_TABLE(Kind, member) extern const Kind##Kernels k##Kind;
#define FOOTHILL_TABLE(Kind, member) k##Kind,

namespace foothill::cpu::FOOTHILL_ISA {

FOOTHILL_KERNEL_TABLES(FOOTHILL_EXTERN_TABLE)

// Constant data: no code of this instruction set may run before the processor is known to have it.
extern constinit const Kernels kKernels = {FOOTHILL_NAME_OF(FOOTHILL_ISA),
                                           FindCopy,
                                           FindConvert,
                                           StreamRun,
                                           [] { hwy::FlushStream(); },
                                           FOOTHILL_KERNEL_TABLES(FOOTHILL_TABLE)};

}  // namespace foothill::cpu::FOOTHILL_ISA
