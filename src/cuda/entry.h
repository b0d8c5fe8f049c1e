#pragma once

#include <memory>

#include "base/status.h"
#include "plan/backend.h"

// All that libfoothill_cuda.so exports. The second may be called only if the first gives the
// caller's own BuildVersion.
extern "C" [[gnu::visibility("default")]] const char* FoothillCudaVersion();
extern "C" [[gnu::visibility("default")]] void FoothillOpenCuda(
    std::unique_ptr<foothill::Backend>* backend, foothill::Status* status);

namespace foothill::cuda {

using VersionEntry = decltype(&FoothillCudaVersion);
inline constexpr char kVersionName[] = "FoothillCudaVersion";
using Entry = decltype(&FoothillOpenCuda);
inline constexpr char kEntryName[] = "FoothillOpenCuda";

// The release, a digest of the headers that both libraries include, and the standard library's ABI.
// The build writes this function, and each library has its own copy.
const char* BuildVersion();

}  // namespace foothill::cuda
