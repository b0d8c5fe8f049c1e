#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "cuda/gpu.h"
#include "plan/backend.h"

// As the methods of Backend.
namespace foothill::cuda {

// The addresses serve every GPU. `gpu` only lends its context.
Status ReserveAddresses(Gpu& gpu, size_t bytes, Memory* addresses);

// Its mappings are open to each of the `visible` GPUs that can reach `gpu`. That list outlives it.
Status AllocatePages(Gpu& gpu, std::span<const int> visible, size_t bytes,
                     std::unique_ptr<Pages>* pages);

}  // namespace foothill::cuda
