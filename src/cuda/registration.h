#pragma once

#include <cstddef>

#include "cuda/gpu.h"
#include "plan/backend.h"

namespace foothill::cuda {

// As Backend::RegisterHost. The memory serves every GPU, and `gpu` only lends its context.
Status RegisterHostMemory(Gpu& gpu, void* address, size_t bytes, Memory* memory);

}  // namespace foothill::cuda
