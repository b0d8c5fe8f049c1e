#pragma once

#include <memory>

#include "base/status.h"
#include "plan/backend.h"

// All that libfoothill_cuda.so exports. The number rises with every change to the types in plan/,
// so that a library from another release is refused.
extern "C" [[gnu::visibility("default")]] void FoothillOpenCuda9(
    std::unique_ptr<foothill::Backend>* backend, foothill::Status* status);

namespace foothill::cuda {

using Entry = decltype(&FoothillOpenCuda9);
inline constexpr char kEntryName[] = "FoothillOpenCuda9";

}  // namespace foothill::cuda
