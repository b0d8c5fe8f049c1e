#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"
#include "cpu/tile.h"

// The members of Kernels that every driver uses, for this instruction set.
namespace foothill::cpu::FOOTHILL_ISA {

CopyKernel FindCopy(int element_bytes);
ConvertKernel FindConvert(DType from, DType to);
void StreamRun(const std::byte* from, std::byte* to, int64_t bytes);

}  // namespace foothill::cpu::FOOTHILL_ISA
