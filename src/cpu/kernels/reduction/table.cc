#include "cpu/kernels/lookup.h"
#include "cpu/kernels/reduction/lookup.h"

namespace foothill::cpu::FOOTHILL_ISA {

constinit const ReductionKernels kReduction = {FindReduce, FindScaledReduce, AllFinite,
                                               FindScan,   FindNormalize,    FindCrossEntropy,
                                               RunPool,    kSort32,          kSort64};

}  // namespace foothill::cpu::FOOTHILL_ISA
