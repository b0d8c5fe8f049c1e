#pragma once

#include <cstdint>

namespace foothill::cpu {

struct IotaKernels {
  // values[i] = start + (first + i) step
  void (*write)(double start, double step, int64_t first, int64_t count, double* values);
};

}  // namespace foothill::cpu
