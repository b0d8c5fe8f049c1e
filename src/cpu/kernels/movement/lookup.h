#pragma once

#include "cpu/movement/kernels.h"

// The members of this instruction set's MovementKernels.
namespace foothill::cpu::FOOTHILL_ISA {

IndexedKernel FindGather(int element_bytes);
IndexedKernel FindScatter(int element_bytes);
TriangleKernel FindTriangle(int element_bytes);
void StreamRun(const std::byte* from, std::byte* to, int64_t bytes);
int64_t FindOutside(const int64_t* indices, int64_t count, int64_t length);
void WriteIota(double start, double step, int64_t first, int64_t count, double* values);

}  // namespace foothill::cpu::FOOTHILL_ISA
