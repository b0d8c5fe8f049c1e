#pragma once

#include <memory>

#include "base/status.h"
#include "plan/backend.h"

namespace foothill::cpu {

// The devices all share the machine's cores and memory. Fails if FOOTHILL_ISA is bad.
Status OpenBackend(int device_count, std::unique_ptr<Backend>* backend);

}  // namespace foothill::cpu
