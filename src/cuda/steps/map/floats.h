#pragma once

#include <cstdint>

#include "cuda/job.h"

namespace foothill::cuda {

// Runs a program from element `first` on, a multiple of four, if it holds only floats and truth
// values. False if it does not.
bool StartFloatProgram(const Job& job, const Bytecode& code, int64_t first);

}  // namespace foothill::cuda
