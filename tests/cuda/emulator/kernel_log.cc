#include "kernel_log.h"

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <set>

#include "launcher.h"

namespace foothill::emulator {

void LogKernel(const void* kernel) {
  static const char* const path = std::getenv("FOOTHILL_KERNEL_LOG");
  static auto& seen = *new std::set<const void*>;
  if (path == nullptr || !seen.insert(kernel).second) return;

  static std::FILE* const file = std::fopen(path, "w");
  Dl_info library = {};
  if (file == nullptr || dladdr(kernel, &library) == 0) Abort("cannot log a kernel");
  std::fprintf(file, "%016tx\n",
               static_cast<const char*>(kernel) - static_cast<const char*>(library.dli_fbase));
  std::fflush(file);
}

}  // namespace foothill::emulator
