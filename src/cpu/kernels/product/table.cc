#include "cpu/kernels/lookup.h"
#include "cpu/product/kernels.h"

namespace foothill::cpu::FOOTHILL_ISA {

constinit const ProductKernels kProduct = {};

}  // namespace foothill::cpu::FOOTHILL_ISA
