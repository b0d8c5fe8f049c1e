#pragma once

#include <memory>

#include "base/status.h"
#include "plan/backend.h"

namespace foothill {

// Loads libfoothill_cuda.so, for good, and opens its back end.
Status OpenCudaBackend(std::unique_ptr<Backend>* backend);

}  // namespace foothill
