#include "cpu/kernels/lookup.h"
#include "cpu/reduction/kernels.h"

namespace foothill::cpu::FOOTHILL_ISA {

constinit const ReductionKernels kReduction = {};

}  // namespace foothill::cpu::FOOTHILL_ISA
