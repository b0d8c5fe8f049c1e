#pragma once

#include "cpu/drivers.h"

namespace foothill::cpu::matmul {

// Runs a Matmul step of many small matrices. For any other, it does nothing and returns false.
bool MultiplySmallMatrices(const Job& job, DType compute_type, int64_t threads);

}  // namespace foothill::cpu::matmul
