#pragma once

#include <cstddef>
#include <memory>

#include "cuda/gpu.h"
#include "plan/backend.h"

// As the methods of Backend.
namespace foothill::cuda {

// The addresses serve every GPU. `gpu` only lends its context.
Status ReserveAddresses(Gpu& gpu, size_t bytes, Memory* addresses);

// Its mappings are open to every GPU that can reach `gpu`.
Status AllocatePages(Gpu& gpu, size_t bytes, std::unique_ptr<Pages>* pages);

}  // namespace foothill::cuda
