#pragma once

#include <cstddef>
#include <memory>

#include "base/status.h"
#include "plan/backend.h"

// One pool, the size of the machine's memory, serves every device.
namespace foothill::cpu {

// Physical memory, or the container's limit if that is lower.
size_t TotalMemory();

// The total less what is allocated here. What other code and processes use is not counted.
size_t FreeMemory();

// Refuses more than FreeMemory(), which the kernel would grant and kill the process for later.
Status AllocateMemory(size_t bytes, Memory* memory);

// Virtual memory, as Backend describes it. Pages draw on the same pool.
Status ReserveAddresses(size_t bytes, Memory* addresses);
Status AllocatePages(size_t bytes, std::unique_ptr<Pages>* pages);

}  // namespace foothill::cpu
