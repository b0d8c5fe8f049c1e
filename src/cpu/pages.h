#pragma once

#include <cstddef>
#include <memory>

#include "base/status.h"
#include "plan/backend.h"

namespace foothill::cpu {

// Memory with no address, as Backend describes it. It draws on the pool of cpu/memory.h.
Status AllocatePages(size_t bytes, std::unique_ptr<Pages>* pages);

// The bytes of all pages that the system has yet to find memory for.
size_t UntouchedPageBytes();

}  // namespace foothill::cpu
